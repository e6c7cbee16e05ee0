MATCH (:Tag {name: $tagA})<-[:messageHasTag]-(message:Message)-[:hasCreator]->(person:Person)
WHERE message.creationDate >= $dateA AND message.creationDate < $dayAfterA
WITH person, count(DISTINCT message.id) AS messageCountA
MATCH (person)<-[:hasCreator]-(message:Message)-[:messageHasTag]->(:Tag {name: $tagB})
WHERE message.creationDate >= $dateB AND message.creationDate < $dayAfterB
WITH person, messageCountA, count(DISTINCT message.id) AS messageCountB

OPTIONAL MATCH (person)-[:knows]-(friend:Person)<-[:hasCreator]-(message:Message)-[:messageHasTag]->(:Tag {name: $tagA})
WHERE message.creationDate >= $dateA AND message.creationDate < $dayAfterA
WITH person, messageCountA, messageCountB, count(DISTINCT friend.id) AS friends
WHERE friends <= $maxKnowsLimit

OPTIONAL MATCH (person)-[:knows]-(friend:Person)<-[:hasCreator]-(message:Message)-[:messageHasTag]->(:Tag {name: $tagB})
WHERE message.creationDate >= $dateB AND message.creationDate < $dayAfterB
WITH person.id AS personId, messageCountA, messageCountB, count(DISTINCT friend.id) AS friends
WHERE friends <= $maxKnowsLimit
RETURN personId, messageCountA, messageCountB
ORDER BY messageCountA + messageCountB DESC, personId
LIMIT 20
