MATCH (:Message {id: $messageId})-[:hasCreator]->(author:Person)
RETURN author.id, author.firstName, author.lastName
