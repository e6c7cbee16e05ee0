UNWIND $studyAt AS study
MATCH (person:Person {id: $personId}), (school:Organisation {id: study.organizationId})
CREATE (person)-[:studyAt {classYear: study.year}]->(school)
