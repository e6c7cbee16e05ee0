MATCH (author:Person)<-[:hasCreator]-(:Message)-[:replyOf]->(message:Message)-[:hasCreator]->(addressee:Person)
WHERE author.id IN $persons AND addressee.id IN $persons
RETURN author.id AS authorId, addressee.id AS addresseeId, sum(CASE message.type WHEN 'Post' THEN 1.0 ELSE 0.5 END) AS weight
