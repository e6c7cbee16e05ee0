UNWIND $rows AS row
MATCH (source:Person {id: row.source})
WITH row, source
MATCH (target:Organisation {id: row.target})
CREATE (source)-[:studyAt {classYear: row.classYear}]->(target)
