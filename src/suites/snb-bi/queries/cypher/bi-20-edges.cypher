UNWIND $frontier AS source
MATCH (person:Person {id: source})-[:knows]-(friend:Person)
MATCH (person)-[own:studyAt]->(:Organisation)<-[theirs:studyAt]-(friend)
RETURN source, friend.id AS target, min(abs(own.classYear - theirs.classYear) + 1) AS weight
