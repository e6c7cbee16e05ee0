UNWIND $rows AS row
MATCH (source:Forum {id: row.source})
WITH row, source
MATCH (target:Tag {id: row.target})
CREATE (source)-[:forumHasTag]->(target)
