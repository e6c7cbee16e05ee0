MATCH (:Person {id: $personId})-[:knows]-(friend:Person)<-[:hasCreator]-(message:Message)
WHERE message.creationDate < $maxDate
RETURN friend.id, friend.firstName, friend.lastName, message.id, coalesce(message.content, message.imageFile), message.creationDate
ORDER BY message.creationDate DESC, message.id LIMIT 20
