MATCH (author:Person)<-[:hasCreator]-(:Message {id: $messageId})<-[:replyOf]-(reply:Message)-[:hasCreator]->(replier:Person)
OPTIONAL MATCH (replier)-[friendship:knows]-(author)
RETURN reply.id, reply.content, reply.creationDate, replier.id, replier.firstName, replier.lastName,
  friendship IS NOT NULL AS areFriends
ORDER BY reply.creationDate DESC, replier.id
