MATCH (start:Person {id: $personId})-[:knows*1..2]-(person:Person)
WHERE person <> start
WITH DISTINCT person
MATCH (person)<-[:hasCreator]-(message:Message)
WHERE message.creationDate < $maxDate
RETURN person.id, person.firstName, person.lastName, message.id, coalesce(message.content, message.imageFile), message.creationDate
ORDER BY message.creationDate DESC, message.id LIMIT 20
