UNWIND $frontier AS at
MATCH (here:Person {id: at})
WITH here, at
MATCH (here)-[e:personGuarantee]->(there:Person)
WITH at, there.id AS next, e.timestamp AS time
ORDER BY $timeSign * time, next SKIP 0
WITH at, collect({next: next, time: time})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH step
WHERE step.time > $startTime AND step.time < $endTime
RETURN DISTINCT step.next AS nextId
