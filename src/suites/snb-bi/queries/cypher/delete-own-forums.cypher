// A person's wall and albums go with them. A group stays, without a moderator.
UNWIND $persons AS personId
MATCH (:Person {id: personId})<-[:hasModerator]-(forum:Forum)
WHERE forum.title STARTS WITH 'Wall ' OR forum.title STARTS WITH 'Album '
OPTIONAL MATCH (forum)-[:containerOf]->(:Message)<-[:replyOf*0..]-(message:Message)
DETACH DELETE message, forum
