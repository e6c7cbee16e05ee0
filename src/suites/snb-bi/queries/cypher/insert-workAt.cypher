UNWIND $rows AS row
MATCH (source:Person {id: row.source})
WITH row, source
MATCH (target:Organisation {id: row.target})
CREATE (source)-[:workAt {workFrom: row.workFrom}]->(target)
