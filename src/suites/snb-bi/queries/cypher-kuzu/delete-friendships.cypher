// It deletes no edge that was matched without a direction.
UNWIND $friendships AS pair
MATCH (:Person {id: pair.source})-[gone:knows]->(:Person {id: pair.target})
DELETE gone;

UNWIND $friendships AS pair
MATCH (:Person {id: pair.source})<-[gone:knows]-(:Person {id: pair.target})
DELETE gone
