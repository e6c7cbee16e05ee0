MATCH (investor:Person {id: $personId}), (company:Company {id: $companyId})
CREATE (investor)-[:personInvest {timestamp: $time, ratio: $ratio}]->(company)
