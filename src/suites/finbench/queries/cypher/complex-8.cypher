// Whether an edge counts does not depend on the trace before it. So the traces' edges are those that leave the accounts
// within two steps of a deposit. A step of length 0 keeps the accounts that were reached before.
MATCH (loan:Loan {id: $id})-[e:deposit]->(there:Account)
WITH loan.loanAmount AS lent, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH lent, {next: next, time: time, amount: amount} AS step
WHERE step.time > $startTime AND step.time < $endTime
WITH DISTINCT step.next AS at, lent, 1 AS distance

MATCH (here:Account {id: at})
WITH here, at, lent, distance
MATCH (here)<-[inflow:transfer|withdraw|deposit]-()
WHERE inflow.timestamp > $startTime AND inflow.timestamp < $endTime
WITH here, at, lent, distance, sum(inflow.amount) AS upstream
OPTIONAL MATCH (here)-[e:transfer|withdraw]->(there:Account)
WITH at, lent, distance, upstream, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, lent, distance, upstream, collect({next: next, time: time, amount: amount, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: 0, amount: 0.0, length: 0}] AS step
WITH lent, distance, upstream, step
WHERE step.length = 0 OR (step.time > $startTime AND step.time < $endTime AND step.amount > upstream * $threshold)
WITH step.next AS at, lent, min(distance + step.length) AS distance

MATCH (here:Account {id: at})
WITH here, at, lent, distance
MATCH (here)<-[inflow:transfer|withdraw|deposit]-()
WHERE inflow.timestamp > $startTime AND inflow.timestamp < $endTime
WITH here, at, lent, distance, sum(inflow.amount) AS upstream
OPTIONAL MATCH (here)-[e:transfer|withdraw]->(there:Account)
WITH at, lent, distance, upstream, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, lent, distance, upstream, collect({next: next, time: time, amount: amount, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: 0, amount: 0.0, length: 0}] AS step
WITH lent, distance, upstream, step
WHERE step.length = 0 OR (step.time > $startTime AND step.time < $endTime AND step.amount > upstream * $threshold)
WITH step.next AS at, lent, min(distance + step.length) AS distance

MATCH (here:Account {id: at})
WITH here, at, lent, distance
MATCH (here)<-[inflow:transfer|withdraw|deposit]-()
WHERE inflow.timestamp > $startTime AND inflow.timestamp < $endTime
WITH here, at, lent, distance, sum(inflow.amount) AS upstream
MATCH (here)-[e:transfer|withdraw]->(there:Account)
WITH at, lent, distance, upstream, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, lent, distance, upstream, collect({next: next, time: time, amount: amount})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH lent, distance, upstream, step
WHERE step.time > $startTime AND step.time < $endTime AND step.amount > upstream * $threshold
WITH step.next AS at, lent, sum(step.amount) AS received, min(distance) AS distance
RETURN at AS dstId, floor(received / lent * 1000 + 0.5) / 1000 AS ratio, distance + 1 AS minDistanceFromLoan
ORDER BY minDistanceFromLoan DESC, ratio DESC, dstId
