MATCH path = allShortestPaths((:Person {id: $person1Id})-[:knows*0..]-(:Person {id: $person2Id}))
CALL (path) {
  UNWIND relationships(path) AS friendship
  UNWIND [[startNode(friendship), endNode(friendship)], [endNode(friendship), startNode(friendship)]] AS pair
  WITH pair[0] AS author, pair[1] AS addressee
  MATCH (author)<-[:hasCreator]-(:Message)-[:replyOf]->(message:Message)-[:hasCreator]->(addressee)
  RETURN toFloat(sum(CASE message.type WHEN 'Post' THEN 1.0 ELSE 0.5 END)) AS pathWeight
}
RETURN [person IN nodes(path) | person.id] AS personIdsInPath, pathWeight
ORDER BY pathWeight DESC
