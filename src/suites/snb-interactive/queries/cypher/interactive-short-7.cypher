MATCH (author:Person)<-[:hasCreator]-(:Message {id: $messageId})<-[:replyOf]-(reply:Message)-[:hasCreator]->(replier:Person)
RETURN reply.id, reply.content, reply.creationDate, replier.id, replier.firstName, replier.lastName,
  EXISTS { MATCH (replier)-[:knows]-(author) } AS areFriends
ORDER BY reply.creationDate DESC, replier.id
