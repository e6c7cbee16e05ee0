// Of the traces that reach an account at one distance, the earliest can go on wherever any can.
// A step of length 0 keeps the accounts that were reached before.
MATCH (:Account {id: $id})-[e:transfer]->(there:Account)
WITH there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH {next: next, time: time, amount: amount} AS step
WHERE step.time > $startTime AND step.time < $endTime
WITH step.next AS at, 1 AS distance, min(step.time) AS since

MATCH (here:Account {id: at})
OPTIONAL MATCH (here)-[e:transfer]->(there:Account)
WITH at, distance, since, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, distance, since, collect({next: next, time: time, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: since, length: 0}] AS step
WITH distance, since, step
WHERE step.length = 0 OR (step.time > since AND step.time < $endTime)
WITH step.next AS at, distance + step.length AS distance, min(step.time) AS since

MATCH (here:Account {id: at})
OPTIONAL MATCH (here)-[e:transfer]->(there:Account)
WITH at, distance, since, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, distance, since, collect({next: next, time: time, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: since, length: 0}] AS step
WITH distance, since, step
WHERE step.length = 0 OR (step.time > since AND step.time < $endTime)
WITH step.next AS at, distance + step.length AS distance, min(step.time) AS since

MATCH (here:Account {id: at})
WITH here, at, distance
MATCH (here)<-[e:signIn]-(there:Medium)
WITH at, distance, e.timestamp AS time, there.id AS medium, there.type AS kind, there.isBlocked AS blocked
ORDER BY $timeSign * time, medium SKIP 0
WITH at, distance,
  collect({medium: medium, kind: kind, blocked: blocked, time: time})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH at, distance, step
WHERE step.blocked AND step.time > $startTime AND step.time < $endTime
RETURN DISTINCT at AS otherId, distance AS accountDistance,
  step.medium AS mediumId, step.kind AS mediumType
ORDER BY accountDistance, otherId, mediumId
