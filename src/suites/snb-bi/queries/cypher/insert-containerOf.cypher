UNWIND $rows AS row
MATCH (source:Forum {id: row.source})
WITH row, source
MATCH (target:Message {id: row.target})
CREATE (source)-[:containerOf]->(target)
