MATCH (forum:Forum)-[:hasMember]->(member:Person)-[:personIsLocatedIn]->(:Place)-[:isPartOf]->(country:Place)
WHERE forum.creationDate > $date
WITH forum.id AS forumId, country.id AS countryId, count(DISTINCT member.id) AS members
WITH forumId, max(members) AS most
ORDER BY most DESC, forumId
LIMIT 100
WITH collect(forumId) AS popular

UNWIND popular AS forumId
MATCH (:Forum {id: forumId})-[:hasMember]->(person:Person)
WITH DISTINCT popular, person
OPTIONAL MATCH (person)<-[:hasCreator]-(message:Message)-[:replyOf*0..]->(:Message)<-[:containerOf]-(forum:Forum)
WITH popular, person, coalesce(forum.id, -1) AS forumId, count(message.id) AS messages
RETURN person.id AS personId, person.firstName AS firstName, person.lastName AS lastName,
  person.creationDate AS creationDate, sum(CASE WHEN forumId IN popular THEN messages ELSE 0 END) AS messageCount
ORDER BY messageCount DESC, personId
LIMIT 100
