UNWIND $friendships AS pair
MATCH (:Person {id: pair.source})-[gone:knows]-(:Person {id: pair.target})
DELETE gone
