MATCH (person:Person {id: $personId}), (reply:Message {id: $commentId})
CREATE (person)-[:likes {creationDate: $creationDate}]->(reply)
