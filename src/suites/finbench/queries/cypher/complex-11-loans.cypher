UNWIND $persons AS at
MATCH (here:Person {id: at})
WITH here, at
MATCH (here)-[e:personApply]->(there:Loan)
WITH at, there.id AS loan, there.loanAmount AS lent, e.timestamp AS time
ORDER BY $timeSign * time, loan SKIP 0
WITH at, collect({loan: loan, lent: lent})[..$truncationLimit] AS kept
UNWIND kept AS step
WITH DISTINCT step.loan AS loan, step.lent AS lent
WITH sum(lent) AS lent, count(*) AS numLoans
RETURN floor(coalesce(lent, 0.0) * 1000 + 0.5) / 1000 AS sumLoanAmount, numLoans
