MATCH (card:Account {id: $id})<-[e:withdraw]-(there:Account)
WHERE card.type ENDS WITH 'card'
WITH there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH {next: next, time: time, amount: amount} AS step
WHERE step.time > $startTime AND step.time < $endTime AND step.amount > $threshold2
WITH step.next AS mid, sum(step.amount) AS withdrawn

MATCH (here:Account {id: mid})
WITH here, mid, withdrawn
MATCH (here)<-[e:transfer]-(there:Account)
WITH mid, withdrawn, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH mid, withdrawn, collect({time: time, amount: amount})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH mid, withdrawn, step
WHERE step.time > $startTime AND step.time < $endTime AND step.amount > $threshold1
WITH mid, withdrawn, count(*) AS transfers, sum(step.amount) AS received
WHERE transfers > 3
RETURN mid AS midId, floor(received * 1000 + 0.5) / 1000 AS sumEdge1Amount, floor(withdrawn * 1000 + 0.5) / 1000 AS sumEdge2Amount
ORDER BY sumEdge2Amount DESC, midId
