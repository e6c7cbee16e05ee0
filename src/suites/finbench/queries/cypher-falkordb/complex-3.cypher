// It applies a condition on the path to paths that it has found, and one on e to each edge of its search.
MATCH (sender:Account {id: $id1}), (receiver:Account {id: $id2})
WITH sender, receiver
MATCH path = allShortestPaths((sender)-[e:transfer*]->(receiver))
WHERE e.timestamp > $startTime AND e.timestamp < $endTime
WITH path LIMIT 1
WITH min(length(path)) AS hops
RETURN CASE WHEN $id1 = $id2 THEN 0 ELSE coalesce(hops, -1) END AS shortestPathLength
