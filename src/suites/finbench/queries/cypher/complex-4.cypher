MATCH (:Account {id: $id1})-[opening:transfer]->(:Account {id: $id2})
WHERE opening.timestamp > $startTime AND opening.timestamp < $endTime
WITH count(*) AS openings
WHERE openings > 0

MATCH (:Account {id: $id2})-[e:transfer]->(other:Account)
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH other.id AS other, count(*) AS numEdge3, sum(e.amount) AS received, max(e.amount) AS mostReceived

MATCH (:Account {id: $id1})<-[e:transfer]-(:Account {id: other})
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH other, numEdge3, received, mostReceived, count(*) AS numEdge2, sum(e.amount) AS sent, max(e.amount) AS mostSent
RETURN other AS otherId,
  numEdge2, floor(sent * 1000 + 0.5) / 1000 AS sumEdge2Amount, floor(mostSent * 1000 + 0.5) / 1000 AS maxEdge2Amount,
  numEdge3, floor(received * 1000 + 0.5) / 1000 AS sumEdge3Amount, floor(mostReceived * 1000 + 0.5) / 1000 AS maxEdge3Amount
ORDER BY sumEdge2Amount DESC, sumEdge3Amount DESC, otherId
