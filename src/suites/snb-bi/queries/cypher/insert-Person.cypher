UNWIND $rows AS row
CREATE (:Person {
  id: row.id, firstName: row.firstName, lastName: row.lastName, gender: row.gender, birthday: row.birthday,
  creationDate: row.creationDate, locationIP: row.locationIP, browserUsed: row.browserUsed,
  speaks: row.speaks, email: row.email
})
