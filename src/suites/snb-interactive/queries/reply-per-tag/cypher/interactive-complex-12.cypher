// Counts a reply once for each tag that matches. The specification counts it once.
MATCH (:TagClass {name: $tagClassName})<-[:isSubclassOf*0..]-(:TagClass)<-[:hasType]-(tag:Tag)
WITH collect(DISTINCT tag.id) AS tagIds
MATCH (:Person {id: $personId})-[:knows]-(friend:Person)<-[:hasCreator]-(reply:Message)-[:replyOf]->(post:Message),
  (post)-[:messageHasTag]->(tag:Tag)
WHERE post.type = 'Post' AND tag.id IN tagIds
RETURN friend.id, friend.firstName, friend.lastName, collect(DISTINCT tag.name), count(reply.id) AS replyCount
ORDER BY replyCount DESC, friend.id LIMIT 20
