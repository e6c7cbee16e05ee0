// Systems share no functions of dates. Days and months are counted from March 1968, so that a leap day ends its year.
// Until 2100 any four years have 1,461 days, and from March on five months have 153.
MATCH (:Place {name: $country})<-[:isPartOf]-(:Place)<-[:personIsLocatedIn]-(person:Person)
WHERE person.creationDate < $endDate
OPTIONAL MATCH (person)<-[:hasCreator]-(message:Message)
WHERE message.creationDate < $endDate
WITH person.id AS personId, person.creationDate / 86400000 + 671 AS days, count(message.id) AS messages
WITH personId, messages, days, (4 * days + 3) / 1461 AS years
WHERE messages <= $endMonth - (12 * years + (5 * (days - 1461 * years / 4) + 2) / 153)
WITH collect(personId) AS zombies

UNWIND zombies AS zombieId
MATCH (zombie:Person {id: zombieId})
OPTIONAL MATCH (zombie)<-[:hasCreator]-(:Message)<-[liking:likes]-(liker:Person)
WHERE liker.creationDate < $endDate
WITH zombies, zombieId, coalesce(liker.id, -1) AS likerId, count(liking.creationDate) AS given
WITH zombieId, sum(CASE WHEN likerId IN zombies THEN given ELSE 0 END) AS zombieLikeCount, sum(given) AS totalLikeCount
RETURN zombieId, zombieLikeCount, totalLikeCount,
  CASE WHEN totalLikeCount = 0 THEN 0.0 ELSE 1.0 * zombieLikeCount / totalLikeCount END AS zombieScore
ORDER BY zombieScore DESC, zombieId
LIMIT 100
