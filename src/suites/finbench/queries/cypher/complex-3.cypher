MATCH (sender:Account {id: $id1}), (receiver:Account {id: $id2})
MATCH path = shortestPath((sender)-[:transfer*0..]->(receiver))
WHERE all(e IN relationships(path) WHERE e.timestamp > $startTime AND e.timestamp < $endTime)
WITH min(length(path)) AS hops
RETURN CASE WHEN $id1 = $id2 THEN 0 ELSE coalesce(hops, -1) END AS shortestPathLength
