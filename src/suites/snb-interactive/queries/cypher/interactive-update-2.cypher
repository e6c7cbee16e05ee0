MATCH (person:Person {id: $personId}), (post:Message {id: $postId})
CREATE (person)-[:likes {creationDate: $creationDate}]->(post)
