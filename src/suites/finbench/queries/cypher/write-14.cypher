MATCH (account:Account {id: $accountId}), (loan:Loan {id: $loanId})
CREATE (account)-[:repay {timestamp: $time, amount: $amount}]->(loan)
