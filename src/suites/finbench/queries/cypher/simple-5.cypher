MATCH (:Account {id: $id})<-[e:transfer]-(sender:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime AND e.amount > $threshold
WITH sender.id AS sender, count(*) AS numEdges, sum(e.amount) AS amount
RETURN sender AS srcId, numEdges, floor(amount * 1000 + 0.5) / 1000 AS sumAmount
ORDER BY sumAmount DESC, srcId
