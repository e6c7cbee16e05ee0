MATCH (one:Person {id: $person1Id}), (other:Person {id: $person2Id})
CREATE (one)-[:knows {creationDate: $creationDate}]->(other)
