UNWIND $memberships AS pair
MATCH (:Forum {id: pair.source})-[gone:hasMember]->(:Person {id: pair.target})
DELETE gone
