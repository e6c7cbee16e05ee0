MATCH (account:Account {id: $accountId1}), (card:Account {id: $accountId2})
CREATE (account)-[:withdraw {timestamp: $time, amount: $amount}]->(card)
