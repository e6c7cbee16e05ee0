MATCH (tag:Tag {name: $tag})<-[:messageHasTag]-(:Message)<-[:replyOf]-(reply:Message)
WHERE NOT (reply)-[:messageHasTag]->(tag)
MATCH (reply)-[:messageHasTag]->(related:Tag)
WITH related.name AS tagName, count(DISTINCT reply.id) AS replies
RETURN tagName, replies
ORDER BY replies DESC, tagName
LIMIT 100
