MATCH (start:Person {id: $personId})-[:knows*1..2]-(person:Person)
WHERE person <> start
WITH DISTINCT person
MATCH (person)<-[membership:hasMember]-(forum:Forum)
WHERE membership.creationDate > $minDate
OPTIONAL MATCH (person)<-[:hasCreator]-(post:Message)<-[:containerOf]-(forum)
WITH forum.id AS forumId, forum.title AS forumTitle, count(post.id) AS postCount
RETURN forumTitle, postCount
ORDER BY postCount DESC, forumId LIMIT 20
