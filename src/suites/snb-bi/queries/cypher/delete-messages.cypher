UNWIND $messages AS messageId
MATCH (first:Message {id: messageId})
MATCH (first)<-[:replyOf*0..]-(message:Message)
WITH DISTINCT message
DETACH DELETE message
