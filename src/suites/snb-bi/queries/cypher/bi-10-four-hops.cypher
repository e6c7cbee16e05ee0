// A search by levels, which meets each person once in a level. A path of no friendships keeps those met before.
MATCH (here:Person {id: $personId})
MATCH (here)-[:knows*0..1]-(there:Person)
WITH there AS here, min(CASE WHEN there.id = here.id THEN 0 ELSE 1 END) AS distance
MATCH (here)-[:knows*0..1]-(there:Person)
WITH there AS here, min(CASE WHEN there.id = here.id THEN distance ELSE distance + 1 END) AS distance
MATCH (here)-[:knows*0..1]-(there:Person)
WITH there AS here, min(CASE WHEN there.id = here.id THEN distance ELSE distance + 1 END) AS distance
MATCH (here)-[:knows*0..1]-(there:Person)
WITH there AS expert, min(CASE WHEN there.id = here.id THEN distance ELSE distance + 1 END) AS distance
WHERE distance > 0 AND distance >= $minPathDistance AND distance <= $maxPathDistance

MATCH (:Place {name: $country})<-[:isPartOf]-(:Place)<-[:personIsLocatedIn]-(expert)
  <-[:hasCreator]-(message:Message)-[:messageHasTag]->(:Tag)-[:hasType]->(:TagClass {name: $tagClass})
WITH DISTINCT expert.id AS personId, message
MATCH (message)-[:messageHasTag]->(tag:Tag)
RETURN personId, tag.name AS tagName, count(DISTINCT message.id) AS messageCount
ORDER BY messageCount DESC, tagName, personId
LIMIT 100
