MATCH (start:Person {id: $personId})-[:knows*2]-(person:Person)
WITH DISTINCT start, person
WHERE person <> start AND NOT (start)-[:knows]-(person)
WITH start, person, date('1970-01-01') + duration('P' + toString(person.birthday / 86400000) + 'D') AS born
WITH start, person, born.month AS month, born.day AS day
WHERE month = $month AND day >= 21 OR month = $nextMonth AND day < 22
OPTIONAL MATCH (person)<-[:hasCreator]-(post:Message {type: 'Post'})
WITH start, person, count(post.id) AS posts
OPTIONAL MATCH (person)<-[:hasCreator]-(common:Message {type: 'Post'})-[:messageHasTag]->(:Tag)<-[:hasInterest]-(start)
WITH person, posts, count(DISTINCT common.id) AS commonPosts
MATCH (person)-[:personIsLocatedIn]->(city:Place)
RETURN person.id, person.firstName, person.lastName, 2 * commonPosts - posts AS score, person.gender, city.name
ORDER BY score DESC, person.id LIMIT 10
