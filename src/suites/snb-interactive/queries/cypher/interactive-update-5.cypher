MATCH (forum:Forum {id: $forumId}), (person:Person {id: $personId})
CREATE (forum)-[:hasMember {creationDate: $joinDate}]->(person)
