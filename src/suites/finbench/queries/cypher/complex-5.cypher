// A trace is the accounts before its last one, and that one. Of parallel transfers, the earliest that fits stands for all.
// A step of length 0 keeps the shorter traces.
MATCH (:Person {id: $id})-[e:personOwn]->(owned:Account)
WITH e.timestamp AS time, owned.id AS at
ORDER BY $timeSign * time, at LIMIT $truncationLimit

MATCH (here:Account {id: at})
WITH here, at
MATCH (here)-[e:transfer]->(there:Account)
WITH at, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, collect({next: next, time: time})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH at, step
WHERE step.time > $startTime AND step.time < $endTime AND step.next <> at
WITH [at] AS before, step.next AS at, min(step.time) AS since

MATCH (here:Account {id: at})
OPTIONAL MATCH (here)-[e:transfer]->(there:Account)
WITH at, before, since, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, before, since, collect({next: next, time: time, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: since, length: 0}] AS step
WITH before + [at] AS trace, before, since, step
WHERE step.length = 0 OR (step.time > since AND step.time < $endTime AND NOT step.next IN trace)
WITH CASE WHEN step.length = 0 THEN before ELSE trace END AS before, step.next AS at, min(step.time) AS since

MATCH (here:Account {id: at})
OPTIONAL MATCH (here)-[e:transfer]->(there:Account)
WITH at, before, since, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, before, since, collect({next: next, time: time, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: since, length: 0}] AS step
WITH before + [at] AS trace, before, since, step
WHERE step.length = 0 OR (step.time > since AND step.time < $endTime AND NOT step.next IN trace)
WITH CASE WHEN step.length = 0 THEN before ELSE trace END AS before, step.next AS at, min(step.time) AS since

RETURN before + [at] AS path
ORDER BY size(before) DESC
