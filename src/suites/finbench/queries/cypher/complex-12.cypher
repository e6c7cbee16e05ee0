MATCH (:Person {id: $id})-[e:personOwn]->(owned:Account)
WITH e.timestamp AS time, owned.id AS at
ORDER BY $timeSign * time, at LIMIT $truncationLimit

MATCH (here:Account {id: at})
WITH here, at
MATCH (here)-[e:transfer]->(there:Account)
WITH at, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, collect({next: next, time: time, amount: amount})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH step
WHERE step.time > $startTime AND step.time < $endTime
WITH step.next AS at, sum(step.amount) AS sent

MATCH (here:Account {id: at})
WITH here, at, sent
MATCH (here)<-[:companyOwn]-(:Company)
RETURN DISTINCT at AS compAccountId, floor(sent * 1000 + 0.5) / 1000 AS sumEdge2Amount
ORDER BY sumEdge2Amount DESC, compAccountId
