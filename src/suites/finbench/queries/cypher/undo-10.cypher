MATCH (:Person {id: $personId1})-[e:personGuarantee {timestamp: $time}]->(:Person {id: $personId2})
WITH e LIMIT 1
DELETE e
