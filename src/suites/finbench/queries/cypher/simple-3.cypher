MATCH (:Account {id: $id})<-[e:transfer]-(sender:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH avg(CASE WHEN sender.isBlocked AND e.amount > $threshold THEN 1.0 ELSE 0.0 END) AS share
RETURN floor(coalesce(share, -1.0) * 1000 + 0.5) / 1000 AS blockRatio
