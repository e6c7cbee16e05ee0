MATCH (:Place {name: $country1})<-[:isPartOf]-(city:Place)<-[:personIsLocatedIn]-(one:Person)
MATCH (one)-[:knows]-(other:Person)-[:personIsLocatedIn]->(:Place)-[:isPartOf]->(:Place {name: $country2})
WITH city, one, other
OPTIONAL MATCH (one)<-[:hasCreator]-(found:Message)-[:replyOf]->(:Message)-[:hasCreator]->(other)
WITH city, one, other, max(CASE WHEN found.id IS NULL THEN 0 ELSE 4 END) AS score
OPTIONAL MATCH (other)<-[:hasCreator]-(found:Message)-[:replyOf]->(:Message)-[:hasCreator]->(one)
WITH city, one, other, max(CASE WHEN found.id IS NULL THEN score ELSE score + 1 END) AS score
OPTIONAL MATCH (one)-[:likes]->(found:Message)-[:hasCreator]->(other)
WITH city, one, other, max(CASE WHEN found.id IS NULL THEN score ELSE score + 10 END) AS score
OPTIONAL MATCH (other)-[:likes]->(found:Message)-[:hasCreator]->(one)
WITH city.id AS cityId, city.name AS cityName, one.id AS person1Id, other.id AS person2Id,
  max(CASE WHEN found.id IS NULL THEN score ELSE score + 1 END) AS score

// A city keeps its best score, then the least first id, and then the least second one.
WITH cityId, cityName, max(score) AS best, collect({one: person1Id, other: person2Id, score: score}) AS pairs
UNWIND pairs AS pair
WITH cityId, cityName, best, pair
WHERE pair.score = best
WITH cityId, cityName, best, min(pair.one) AS person1Id, collect(pair) AS pairs
UNWIND pairs AS pair
WITH cityId, cityName, best, person1Id, pair
WHERE pair.one = person1Id
WITH cityId, cityName, best, person1Id, min(pair.other) AS person2Id
RETURN person1Id, person2Id, cityName, best AS score
ORDER BY score DESC, person1Id, person2Id
LIMIT 100
