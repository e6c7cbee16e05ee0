// Its allShortestPaths needs both ends bound, and finds no path of no edges.
MATCH (one:Person {id: $person1Id}), (other:Person {id: $person2Id})
WITH one, other
OPTIONAL MATCH path = allShortestPaths((one)-[:knows*]-(other))
WITH CASE WHEN one = other THEN [one] ELSE nodes(path) END AS persons
WHERE persons IS NOT NULL
UNWIND range(0, size(persons) - 1) AS place
UNWIND [place - 1, place + 1] AS beside
WITH [person IN persons | person.id] AS personIdsInPath, persons[place] AS author,
  CASE WHEN beside >= 0 THEN persons[beside].id END AS addresseeId
OPTIONAL MATCH (author)<-[:hasCreator]-(reply:Message)-[:replyOf]->(message:Message)-[:hasCreator]->(addressee:Person)
WHERE addressee.id = addresseeId
RETURN personIdsInPath, sum(CASE WHEN reply IS NULL THEN 0.0 WHEN message.type = 'Post' THEN 1.0 ELSE 0.5 END) AS pathWeight
ORDER BY pathWeight DESC
