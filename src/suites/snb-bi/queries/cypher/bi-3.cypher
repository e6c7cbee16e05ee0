MATCH (:Place {name: $country})<-[:isPartOf]-(:Place)<-[:personIsLocatedIn]-(moderator:Person)
  <-[:hasModerator]-(forum:Forum)-[:containerOf]->(post:Message)
MATCH (post)<-[:replyOf*0..]-(message:Message)
MATCH (message)-[:messageHasTag]->(:Tag)-[:hasType]->(:TagClass {name: $tagClass})
RETURN forum.id AS forumId, forum.title AS title, forum.creationDate AS creationDate, moderator.id AS personId,
  count(DISTINCT message.id) AS messageCount
ORDER BY messageCount DESC, forumId
LIMIT 20
