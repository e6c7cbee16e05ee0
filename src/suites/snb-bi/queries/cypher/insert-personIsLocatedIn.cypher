UNWIND $rows AS row
MATCH (source:Person {id: row.source})
WITH row, source
MATCH (target:Place {id: row.target})
CREATE (source)-[:personIsLocatedIn]->(target)
