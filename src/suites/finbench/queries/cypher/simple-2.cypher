MATCH (:Account {id: $id})-[e:transfer]->(:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH sum(e.amount) AS sent, max(e.amount) AS mostSent, count(*) AS numEdge1

OPTIONAL MATCH (:Account {id: $id})<-[e:transfer]-(:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH sent, mostSent, numEdge1, sum(e.amount) AS received, max(e.amount) AS mostReceived, count(e.amount) AS numEdge2
RETURN floor(coalesce(sent, 0.0) * 1000 + 0.5) / 1000 AS sumEdge1Amount, floor(coalesce(mostSent, -1.0) * 1000 + 0.5) / 1000 AS maxEdge1Amount, numEdge1,
  floor(coalesce(received, 0.0) * 1000 + 0.5) / 1000 AS sumEdge2Amount, floor(coalesce(mostReceived, -1.0) * 1000 + 0.5) / 1000 AS maxEdge2Amount, numEdge2
