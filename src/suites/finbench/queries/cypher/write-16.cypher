MATCH (medium:Medium {id: $mediumId}), (account:Account {id: $accountId})
CREATE (medium)-[:signIn {timestamp: $time, location: $location}]->(account)
