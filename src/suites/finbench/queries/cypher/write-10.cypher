MATCH (guarantor:Person {id: $personId1}), (debtor:Person {id: $personId2})
CREATE (guarantor)-[:personGuarantee {timestamp: $time, relationship: $relation}]->(debtor)
