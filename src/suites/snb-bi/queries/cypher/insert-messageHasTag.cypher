UNWIND $rows AS row
MATCH (source:Message {id: row.source})
WITH row, source
MATCH (target:Tag {id: row.target})
CREATE (source)-[:messageHasTag]->(target)
