MATCH (:Account {id: $id})<-[e:transfer]-(sender:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH DISTINCT sender
MATCH (sender)-[e:transfer]->(other:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime AND other.isBlocked AND other.id <> $id
RETURN DISTINCT other.id AS dstId
ORDER BY dstId
