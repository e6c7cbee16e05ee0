UNWIND $rows AS row
MATCH (source:Person {id: row.source})
WITH row, source
MATCH (target:Tag {id: row.target})
CREATE (source)-[:hasInterest]->(target)
