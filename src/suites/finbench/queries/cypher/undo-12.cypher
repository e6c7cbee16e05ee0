MATCH (:Account {id: $accountId1})-[e:transfer {timestamp: $time, amount: $amount}]->(:Account {id: $accountId2})
WITH e LIMIT 1
DELETE e
