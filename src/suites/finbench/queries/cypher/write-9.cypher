MATCH (investor:Company {id: $companyId1}), (company:Company {id: $companyId2})
CREATE (investor)-[:companyInvest {timestamp: $time, ratio: $ratio}]->(company)
