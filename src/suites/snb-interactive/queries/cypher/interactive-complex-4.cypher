MATCH (:Person {id: $personId})-[:knows]-(:Person)<-[:hasCreator]-(post:Message)-[:messageHasTag]->(tag:Tag)
WHERE post.type = 'Post' AND post.creationDate < $endDate
WITH tag.name AS tagName, count(*) AS postCount, min(post.creationDate) AS earliest
WHERE earliest >= $startDate
RETURN tagName, postCount
ORDER BY postCount DESC, tagName LIMIT 10
