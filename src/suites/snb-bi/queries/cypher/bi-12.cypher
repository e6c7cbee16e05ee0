MATCH (person:Person)
OPTIONAL MATCH (person)<-[:hasCreator]-(message:Message)-[:replyOf*0..]->(post:Message {type: 'Post'})
WHERE message.content IS NOT NULL AND message.creationDate > $startDate AND message.length < $lengthThreshold
  AND post.language IN $languages
WITH person.id AS personId, count(message.id) AS messageCount
RETURN messageCount, count(*) AS personCount
ORDER BY personCount DESC, messageCount DESC
