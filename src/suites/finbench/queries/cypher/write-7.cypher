MATCH (applicant:Company {id: $companyId})
CREATE (applicant)-[:companyApply {timestamp: $time, organization: $org}]->(:Loan {
  id: $loanId, loanAmount: $loanAmount, balance: $balance, createTime: $time,
  usage: $loanUsage, interestRate: $interestRate
})
