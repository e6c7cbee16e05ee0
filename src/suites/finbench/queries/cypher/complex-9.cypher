OPTIONAL MATCH (:Account {id: $id})<-[e:deposit]-(there:Loan)
WITH there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH
  sum(CASE WHEN time > $startTime AND time < $endTime AND amount > $threshold THEN amount ELSE 0.0 END) AS deposited

OPTIONAL MATCH (:Account {id: $id})-[e:repay]->(there:Loan)
WITH deposited, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH deposited,
  sum(CASE WHEN time > $startTime AND time < $endTime AND amount > $threshold THEN amount ELSE 0.0 END) AS repaid

OPTIONAL MATCH (:Account {id: $id})<-[e:transfer]-(there:Account)
WITH deposited, repaid, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH deposited, repaid,
  sum(CASE WHEN time > $startTime AND time < $endTime AND amount > $threshold THEN amount ELSE 0.0 END) AS received

OPTIONAL MATCH (:Account {id: $id})-[e:transfer]->(there:Account)
WITH deposited, repaid, received, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount LIMIT $truncationLimit
WITH deposited, repaid, received,
  sum(CASE WHEN time > $startTime AND time < $endTime AND amount > $threshold THEN amount ELSE 0.0 END) AS sent

RETURN CASE WHEN repaid <> 0 THEN floor(deposited / repaid * 1000 + 0.5) / 1000 ELSE -1.0 END AS ratioRepay,
  CASE WHEN sent <> 0 THEN floor(deposited / sent * 1000 + 0.5) / 1000 ELSE -1.0 END AS ratioDeposit,
  CASE WHEN sent <> 0 THEN floor(received / sent * 1000 + 0.5) / 1000 ELSE -1.0 END AS ratioTransfer
