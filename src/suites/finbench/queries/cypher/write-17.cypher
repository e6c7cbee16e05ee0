MATCH (account:Account {id: $accountId})
OPTIONAL MATCH (account)-[:repay|deposit]-(loan:Loan)
WITH DISTINCT account, loan
DETACH DELETE loan, account
