MATCH (:Message {id: $messageId})-[:replyOf*0..]->(:Message)<-[:containerOf]-(forum:Forum)-[:hasModerator]->(moderator:Person)
RETURN forum.id, forum.title, moderator.id, moderator.firstName, moderator.lastName
