UNWIND $rows AS row
MATCH (source:Person {id: row.source})
WITH row, source
MATCH (target:Person {id: row.target})
CREATE (source)-[:knows {creationDate: row.creationDate}]->(target)
