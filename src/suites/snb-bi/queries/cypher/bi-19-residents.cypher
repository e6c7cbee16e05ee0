MATCH (:Place {id: $cityId})<-[:personIsLocatedIn]-(person:Person)
RETURN person.id AS id
