UNWIND $tagIds AS tagId
MATCH (person:Person {id: $personId}), (tag:Tag {id: tagId})
CREATE (person)-[:hasInterest]->(tag)
