UNWIND $frontier AS source
MATCH (person:Person {id: source})
WITH source, person
MATCH (person)<-[:hasCreator]-(own:Message)-[:replyOf]-(theirs:Message)-[:hasCreator]->(friend:Person)
WITH source, person, friend, own.id AS ownId, theirs.id AS theirsId
WITH source, person, friend, count(*) AS replies
MATCH (person)-[:knows]-(friend)
RETURN source, friend.id AS target, replies
