// The traces are followed upstream, so the latest that reaches an account can go on wherever any can.
// A step of length 0 keeps the accounts that were reached before.
MATCH (:Person {id: $id})-[e:personOwn]->(owned:Account)
WITH e.timestamp AS time, owned.id AS at
ORDER BY $timeSign * time, at LIMIT $truncationLimit

MATCH (here:Account {id: at})
WITH here, at
MATCH (here)<-[e:transfer]-(there:Account)
WITH at, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, collect({next: next, time: time})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH step
WHERE step.time > $startTime AND step.time < $endTime
WITH step.next AS at, max(step.time) AS until

MATCH (here:Account {id: at})
OPTIONAL MATCH (here)<-[e:transfer]-(there:Account)
WITH at, until, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, until, collect({next: next, time: time, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: until, length: 0}] AS step
WITH until, step
WHERE step.length = 0 OR (step.time > $startTime AND step.time < until)
WITH step.next AS at, max(step.time) AS until

MATCH (here:Account {id: at})
OPTIONAL MATCH (here)<-[e:transfer]-(there:Account)
WITH at, until, there.id AS next, e.timestamp AS time, e.amount AS amount
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, until, collect({next: next, time: time, length: 1})[..$truncationLimit] AS kept
UNWIND kept + [{next: at, time: until, length: 0}] AS step
WITH until, step
WHERE step.length = 0 OR (step.time > $startTime AND step.time < until)
WITH step.next AS at, max(step.time) AS until

MATCH (here:Account {id: at})
WITH here, at
MATCH (here)<-[e:deposit]-(loan:Loan)
WITH at, loan.id AS next, e.timestamp AS time, e.amount AS amount, loan.loanAmount AS lent, loan.balance AS owed
ORDER BY $amountSign * amount, $timeSign * time, next, amount SKIP 0
WITH at, collect({loan: next, time: time, lent: lent, owed: owed})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH at, step
WHERE step.time > $startTime AND step.time < $endTime
WITH DISTINCT at, step.loan AS loan, step.lent AS lent, step.owed AS owed
WITH at, sum(lent) AS lent, sum(owed) AS owed
RETURN at AS otherId, floor(lent * 1000 + 0.5) / 1000 AS sumLoanAmount, floor(owed * 1000 + 0.5) / 1000 AS sumLoanBalance
ORDER BY sumLoanAmount DESC, otherId
