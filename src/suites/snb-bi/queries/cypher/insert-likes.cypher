UNWIND $rows AS row
MATCH (source:Person {id: row.source})
WITH row, source
MATCH (target:Message {id: row.target})
CREATE (source)-[:likes {creationDate: row.creationDate}]->(target)
