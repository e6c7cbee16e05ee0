UNWIND $rows AS row
MATCH (source:Message {id: row.source})
WITH row, source
MATCH (target:Message {id: row.target})
CREATE (source)-[:replyOf]->(target)
