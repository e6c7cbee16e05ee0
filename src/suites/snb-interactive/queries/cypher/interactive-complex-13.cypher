OPTIONAL MATCH path = shortestPath((:Person {id: $person1Id})-[:knows*0..]-(:Person {id: $person2Id}))
RETURN coalesce(length(path), -1) AS shortestPathLength
