// Each engaged person gives their score to themselves, by a path of no friendships, and to each friend.
MATCH (:Tag {name: $tag})<-[:hasInterest|messageHasTag]-(source)
OPTIONAL MATCH (source)-[:hasCreator]->(author:Person)
WITH source, author
WHERE author.id IS NULL OR (source.creationDate > $startDate AND source.creationDate < $endDate)
WITH coalesce(author.id, source.id) AS giver, sum(CASE WHEN author.id IS NULL THEN 100 ELSE 1 END) AS points

MATCH (engaged:Person {id: giver})
MATCH (engaged)-[:knows*0..1]-(person:Person)
WITH person.id AS personId,
  sum(CASE WHEN person.id = giver THEN points ELSE 0 END) AS score,
  sum(CASE WHEN person.id = giver THEN 0 ELSE points END) AS friendsScore
WHERE score > 0
RETURN personId, score, friendsScore
ORDER BY score + friendsScore DESC, personId
LIMIT 100
