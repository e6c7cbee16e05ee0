MATCH (:Person {id: $personId})<-[:hasCreator]-(message:Message)
WITH message
ORDER BY message.creationDate DESC, message.id DESC LIMIT 10
OPTIONAL MATCH (message)-[:replyOf*0..]->(post:Message {type: 'Post'})-[:hasCreator]->(author:Person)
RETURN message.id, coalesce(message.content, message.imageFile), message.creationDate, post.id, author.id, author.firstName,
  author.lastName
ORDER BY message.creationDate DESC, message.id DESC
