MATCH (start:Person {id: $personId})-[:knows*1..2]-(person:Person)
WHERE person <> start
WITH DISTINCT person
MATCH (person)-[work:workAt]->(company:Organisation)-[:organisationIsLocatedIn]->(country:Place)
WHERE country.name = $countryName AND work.workFrom < $workFromYear
RETURN person.id, person.firstName, person.lastName, company.name, work.workFrom
ORDER BY work.workFrom, person.id, company.name DESC LIMIT 10
