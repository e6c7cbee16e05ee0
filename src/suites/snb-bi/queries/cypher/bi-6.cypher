MATCH (:Tag {name: $tag})<-[:messageHasTag]-(message:Message)-[:hasCreator]->(author:Person)
OPTIONAL MATCH (message)<-[:likes]-(liker:Person)
WITH DISTINCT author.id AS personId, liker
OPTIONAL MATCH (liker)<-[:hasCreator]-(:Message)<-[liking:likes]-(:Person)
RETURN personId, count(liking.creationDate) AS authorityScore
ORDER BY authorityScore DESC, personId
LIMIT 100
