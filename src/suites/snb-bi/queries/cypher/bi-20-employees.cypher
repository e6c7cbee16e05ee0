MATCH (:Organisation {name: $company})<-[:workAt]-(person:Person)
WHERE person.id <> $person2Id
RETURN person.id AS id
