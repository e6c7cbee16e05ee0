MATCH (:Person {id: $personId})<-[:hasCreator]-(:Message)<-[:replyOf]-(reply:Message)-[:hasCreator]->(person:Person)
RETURN person.id, person.firstName, person.lastName, reply.creationDate, reply.id, reply.content
ORDER BY reply.creationDate DESC, reply.id LIMIT 20
