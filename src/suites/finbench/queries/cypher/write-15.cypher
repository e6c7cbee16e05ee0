MATCH (loan:Loan {id: $loanId}), (account:Account {id: $accountId})
CREATE (loan)-[:deposit {timestamp: $time, amount: $amount}]->(account)
