MATCH (city:Place {id: $cityId})
CREATE (person:Person {
  id: $personId, firstName: $personFirstName, lastName: $personLastName, gender: $gender, birthday: $birthday,
  creationDate: $creationDate, locationIP: $locationIp, browserUsed: $browserUsed, speaks: $languages, email: $emails
})-[:personIsLocatedIn]->(city)
WITH person
CALL {
  WITH person
  UNWIND $tagIds AS tagId
  MATCH (tag:Tag {id: tagId})
  CREATE (person)-[:hasInterest]->(tag)
}
CALL {
  WITH person
  UNWIND $studyAt AS study
  MATCH (school:Organisation {id: study.organizationId})
  CREATE (person)-[:studyAt {classYear: study.year}]->(school)
}
CALL {
  WITH person
  UNWIND $workAt AS work
  MATCH (company:Organisation {id: work.organizationId})
  CREATE (person)-[:workAt {workFrom: work.year}]->(company)
}
