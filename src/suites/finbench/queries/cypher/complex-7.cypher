MATCH (:Account {id: $id})<-[e:transfer]-(there:Account)
WITH there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH {next: next, time: time, amount: amount} AS step
WHERE step.time > $startTime AND step.time < $endTime AND step.amount > $threshold
WITH step.next AS next, sum(step.amount) AS amount
WITH count(*) AS numSrc, sum(amount) AS received

OPTIONAL MATCH (:Account {id: $id})-[e:transfer]->(there:Account)
WITH numSrc, received, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH numSrc, received, next,
  max(CASE WHEN time > $startTime AND time < $endTime AND amount > $threshold THEN 1 ELSE 0 END) AS paid,
  sum(CASE WHEN time > $startTime AND time < $endTime AND amount > $threshold THEN amount ELSE 0.0 END) AS amount
WITH numSrc, received, count(CASE WHEN paid = 1 THEN 1 END) AS numDst, sum(amount) AS sent
RETURN numSrc, numDst,
  CASE WHEN sent <> 0 THEN floor(coalesce(received, 0.0) / sent * 1000 + 0.5) / 1000 ELSE -1.0 END AS inOutRatio
