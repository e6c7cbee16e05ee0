UNWIND $likes AS pair
MATCH (:Person {id: pair.source})-[gone:likes]->(:Message {id: pair.target})
DELETE gone
