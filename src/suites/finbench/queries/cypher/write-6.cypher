MATCH (applicant:Person {id: $personId})
CREATE (applicant)-[:personApply {timestamp: $time, organization: $org}]->(:Loan {
  id: $loanId, loanAmount: $loanAmount, balance: $balance, createTime: $time,
  usage: $loanUsage, interestRate: $interestRate
})
