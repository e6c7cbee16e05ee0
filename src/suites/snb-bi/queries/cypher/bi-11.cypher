MATCH (country:Place {name: $country})<-[:isPartOf]-(:Place)<-[:personIsLocatedIn]-(low:Person)
MATCH (low)-[tie:knows]-(middle:Person)-[:personIsLocatedIn]->(:Place)-[:isPartOf]->(country)
WHERE low.id < middle.id AND tie.creationDate >= $startDate AND tie.creationDate <= $endDate
WITH country, low, middle
MATCH (middle)-[tie:knows]-(high:Person)-[:personIsLocatedIn]->(:Place)-[:isPartOf]->(country)
WHERE middle.id < high.id AND tie.creationDate >= $startDate AND tie.creationDate <= $endDate
WITH low, middle, high
MATCH (high)-[tie:knows]-(low)
WHERE tie.creationDate >= $startDate AND tie.creationDate <= $endDate
RETURN count(*) AS triangles
