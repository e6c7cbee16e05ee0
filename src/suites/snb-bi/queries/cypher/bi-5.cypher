MATCH (:Tag {name: $tag})<-[:messageHasTag]-(message:Message)-[:hasCreator]->(author:Person)
WITH DISTINCT message, author.id AS personId
OPTIONAL MATCH (message)<-[:replyOf]-(reply:Message)
WITH personId, message, count(reply.id) AS replies
OPTIONAL MATCH (message)<-[:likes]-(liker:Person)
WITH personId, message.id AS messageId, replies, count(liker.id) AS liked
WITH personId, sum(replies) AS replyCount, sum(liked) AS likeCount, count(*) AS messageCount
RETURN personId, replyCount, likeCount, messageCount, messageCount + 2 * replyCount + 10 * likeCount AS score
ORDER BY score DESC, personId
LIMIT 100
