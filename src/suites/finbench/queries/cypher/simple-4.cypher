MATCH (:Account {id: $id})-[e:transfer]->(receiver:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime AND e.amount > $threshold
WITH receiver.id AS receiver, count(*) AS numEdges, sum(e.amount) AS amount
RETURN receiver AS dstId, numEdges, floor(amount * 1000 + 0.5) / 1000 AS sumAmount
ORDER BY sumAmount DESC, dstId
