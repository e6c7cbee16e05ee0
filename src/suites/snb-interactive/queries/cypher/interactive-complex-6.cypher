MATCH (start:Person {id: $personId})-[:knows*1..2]-(person:Person)
WHERE person <> start
WITH DISTINCT person
MATCH (person)<-[:hasCreator]-(post:Message)-[:messageHasTag]->(given:Tag), (post)-[:messageHasTag]->(other:Tag)
WHERE post.type = 'Post' AND given.name = $tagName AND other <> given
RETURN other.name AS tagName, count(*) AS postCount
ORDER BY postCount DESC, tagName LIMIT 10
