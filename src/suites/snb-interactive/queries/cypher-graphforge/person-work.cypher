UNWIND $workAt AS work
MATCH (person:Person {id: $personId}), (company:Organisation {id: work.organizationId})
CREATE (person)-[:workAt {workFrom: work.year}]->(company)
