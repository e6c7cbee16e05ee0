// Of a person's messages in one forum, the first precedes whatever any of the others does.
MATCH (:Tag {name: $tag})<-[:messageHasTag]-(message:Message)-[:hasCreator]->(author:Person)
MATCH (message)-[:replyOf*0..]->(post:Message)
MATCH (post)<-[:containerOf]-(origin:Forum)
WITH author, origin, min(message.creationDate) AS since

MATCH (origin)-[:hasMember]->(reader:Person)<-[:hasCreator]-(later:Message)-[:messageHasTag]->(:Tag {name: $tag})
WHERE later.creationDate > since + $delta * 3600000
WITH author, origin, reader, later
MATCH (later)<-[:replyOf]-(reply:Message)-[:messageHasTag]->(:Tag {name: $tag})
MATCH (reply)-[:hasCreator]->(replier:Person)<-[:hasMember]-(origin)
WHERE replier.id <> reader.id
WITH DISTINCT author, origin, later

MATCH (later)-[:replyOf*0..]->(post:Message)
MATCH (post)<-[:containerOf]-(elsewhere:Forum)
WHERE elsewhere.id <> origin.id
WITH DISTINCT author, elsewhere, later.id AS messageId
WHERE NOT (elsewhere)-[:hasMember]->(author)
RETURN author.id AS personId, count(DISTINCT messageId) AS messageCount
ORDER BY messageCount DESC, personId
LIMIT 10
