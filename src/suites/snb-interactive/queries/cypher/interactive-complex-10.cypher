MATCH (start:Person {id: $personId})-[:knows*2]-(person:Person)
WITH DISTINCT start, person
WITH start, person, datetime({epochMillis: person.birthday}) AS born
WHERE person <> start AND NOT EXISTS { (start)-[:knows]-(person) }
  AND (born.month = $month AND born.day >= 21 OR born.month = $nextMonth AND born.day < 22)
OPTIONAL MATCH (person)<-[:hasCreator]-(post:Message {type: 'Post'})
WITH start, person, count(post) AS posts
OPTIONAL MATCH (person)<-[:hasCreator]-(common:Message {type: 'Post'})-[:messageHasTag]->(:Tag)<-[:hasInterest]-(start)
WITH person, posts, count(DISTINCT common) AS commonPosts
MATCH (person)-[:personIsLocatedIn]->(city:Place)
RETURN person.id, person.firstName, person.lastName, 2 * commonPosts - posts AS score, person.gender, city.name
ORDER BY score DESC, person.id LIMIT 10
