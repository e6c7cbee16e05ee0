MATCH (:Tag {name: $tag})<-[:hasInterest]-(one:Person)-[:knows]-(mutual:Person)-[:knows]-(other:Person)
  -[:hasInterest]->(:Tag {name: $tag})
WHERE one.id <> other.id AND NOT (one)-[:knows]-(other)
RETURN one.id AS person1Id, other.id AS person2Id, count(DISTINCT mutual.id) AS mutualFriendCount
ORDER BY mutualFriendCount DESC, person1Id, person2Id
LIMIT 20
