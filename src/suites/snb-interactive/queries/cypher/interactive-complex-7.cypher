MATCH (start:Person {id: $personId})<-[:hasCreator]-(:Message)<-[liking:likes]-(person:Person)
WITH start, person, max(liking.creationDate) AS latest
ORDER BY latest DESC, person.id LIMIT 20
MATCH (start)<-[:hasCreator]-(liked:Message)<-[liking:likes]-(person)
WHERE liking.creationDate = latest
WITH start, person, latest, min(liked.id) AS messageId
MATCH (message:Message {id: messageId})
OPTIONAL MATCH (start)-[friendship:knows]-(person)
RETURN person.id, person.firstName, person.lastName, latest, message.id, coalesce(message.content, message.imageFile),
  (latest - message.creationDate) / 60000, friendship IS NULL AS isNew
ORDER BY latest DESC, person.id
