// Its shortestPath follows edges one way only, and its allShortestPaths finds no path of no edges.
MATCH (one:Person {id: $person1Id}), (other:Person {id: $person2Id})
WITH one, other
OPTIONAL MATCH path = allShortestPaths((one)-[:knows*]-(other))
RETURN CASE WHEN $person1Id = $person2Id THEN 0 ELSE coalesce(min(length(path)), -1) END AS shortestPathLength
