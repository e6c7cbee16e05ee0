MATCH (start:Person {id: $personId})-[:knows*1..2]-(person:Person)
WHERE person <> start
WITH DISTINCT person
MATCH (person)-[:personIsLocatedIn]->(:Place)-[:isPartOf]->(home:Place)
WHERE home.name <> $countryXName AND home.name <> $countryYName
MATCH (person)<-[:hasCreator]-(message:Message)-[:messageIsLocatedIn]->(country:Place)
WHERE message.creationDate >= $startDate AND message.creationDate < $endDate
  AND (country.name = $countryXName OR country.name = $countryYName)
WITH person.id AS id, person.firstName AS firstName, person.lastName AS lastName,
  sum(CASE WHEN country.name = $countryXName THEN 1 ELSE 0 END) AS xCount,
  sum(CASE WHEN country.name = $countryYName THEN 1 ELSE 0 END) AS yCount
WHERE xCount > 0 AND yCount > 0
RETURN id, firstName, lastName, xCount, yCount, xCount + yCount AS total
ORDER BY total DESC, id LIMIT 20
