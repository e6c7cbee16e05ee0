UNWIND $rows AS row
MATCH (source:Message {id: row.source})
WITH row, source
MATCH (target:Place {id: row.target})
CREATE (source)-[:messageIsLocatedIn]->(target)
