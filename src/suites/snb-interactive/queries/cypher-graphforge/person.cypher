MATCH (city:Place {id: $cityId})
CREATE (person:Person {
  id: $personId, firstName: $personFirstName, lastName: $personLastName, gender: $gender, birthday: $birthday,
  creationDate: $creationDate, locationIP: $locationIp, browserUsed: $browserUsed, speaks: $languages, email: $emails
})-[:personIsLocatedIn]->(city)
