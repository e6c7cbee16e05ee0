MATCH (here:Account)-[e:transfer]->(there:Account)
WHERE here.id IN $frontier AND e.timestamp > $startTime AND e.timestamp < $endTime
RETURN DISTINCT there.id AS nextId
