MATCH path = (start:Person {id: $personId})-[:knows*1..3]-(friend:Person {firstName: $firstName})
WHERE friend <> start
WITH friend, min(length(path)) AS distance
ORDER BY distance, friend.lastName, friend.id LIMIT 20
MATCH (friend)-[:personIsLocatedIn]->(city:Place)
OPTIONAL MATCH (friend)-[study:studyAt]->(school:Organisation)-[:organisationIsLocatedIn]->(place:Place)
WITH friend, distance, city.name AS cityName,
  collect(CASE WHEN school.id IS NOT NULL THEN {organizationName: school.name, year: study.classYear, placeName: place.name} END) AS universities
OPTIONAL MATCH (friend)-[work:workAt]->(employer:Organisation)-[:organisationIsLocatedIn]->(place:Place)
WITH friend, distance, cityName, universities,
  collect(CASE WHEN employer.id IS NOT NULL THEN {organizationName: employer.name, year: work.workFrom, placeName: place.name} END) AS companies
RETURN friend.id, friend.lastName, distance, friend.birthday, friend.creationDate, friend.gender, friend.browserUsed,
  friend.locationIP, friend.email, friend.speaks, cityName, universities, companies
ORDER BY distance, friend.lastName, friend.id
