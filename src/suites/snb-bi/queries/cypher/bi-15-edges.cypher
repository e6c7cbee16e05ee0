// A reply counts for both directions, and twice as much if it is to a post as if it is to a comment.
UNWIND $frontier AS source
MATCH (person:Person {id: source})-[:knows]-(friend:Person)
OPTIONAL MATCH (person)<-[:hasCreator]-(own:Message)-[:replyOf]-(theirs:Message)-[:hasCreator]->(friend)
WITH source, friend.id AS target, own, CASE WHEN own.type = 'Post' OR theirs.type = 'Post' THEN 2 ELSE 1 END AS halves
OPTIONAL MATCH (own)-[:replyOf*0..]->(:Message)<-[:containerOf]-(forum:Forum)
WITH source, target,
  sum(CASE WHEN forum.creationDate >= $startDate AND forum.creationDate <= $endDate THEN halves ELSE 0 END) AS halves
RETURN source, target, 2.0 / (halves + 2) AS weight
