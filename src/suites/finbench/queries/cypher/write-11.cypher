MATCH (guarantor:Company {id: $companyId1}), (debtor:Company {id: $companyId2})
CREATE (guarantor)-[:companyGuarantee {timestamp: $time, relationship: $relation}]->(debtor)
