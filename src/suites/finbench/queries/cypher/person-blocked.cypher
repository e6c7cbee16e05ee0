MATCH (person:Person {id: $id})
RETURN person.isBlocked AS isBlocked
