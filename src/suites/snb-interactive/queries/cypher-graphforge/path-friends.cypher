MATCH (person:Person)-[:knows]-(friend:Person)
WHERE person.id IN $frontier
RETURN person.id AS personId, friend.id AS friendId
