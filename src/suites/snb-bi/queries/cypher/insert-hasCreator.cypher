UNWIND $rows AS row
MATCH (source:Message {id: row.source})
WITH row, source
MATCH (target:Person {id: row.target})
CREATE (source)-[:hasCreator]->(target)
