MATCH (person:Person)<-[:hasCreator]-(post:Message {type: 'Post'})
WHERE post.creationDate >= $startDate AND post.creationDate <= $endDate
MATCH (post)<-[:replyOf*0..]-(message:Message)
WITH person, post, message
WHERE message.creationDate >= $startDate AND message.creationDate <= $endDate
WITH person.id AS personId, person.firstName AS firstName, person.lastName AS lastName, post.id AS postId,
  count(*) AS messages
RETURN personId, firstName, lastName, count(*) AS threadCount, sum(messages) AS messageCount
ORDER BY messageCount DESC, personId
LIMIT 100
