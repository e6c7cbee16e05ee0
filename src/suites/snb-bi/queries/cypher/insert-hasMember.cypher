UNWIND $rows AS row
MATCH (source:Forum {id: row.source})
WITH row, source
MATCH (target:Person {id: row.target})
CREATE (source)-[:hasMember {creationDate: row.creationDate}]->(target)
