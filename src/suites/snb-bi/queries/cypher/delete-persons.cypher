UNWIND $persons AS personId
MATCH (person:Person {id: personId})
OPTIONAL MATCH (person)<-[:hasCreator]-(:Message)<-[:replyOf*0..]-(message:Message)
DETACH DELETE message, person
