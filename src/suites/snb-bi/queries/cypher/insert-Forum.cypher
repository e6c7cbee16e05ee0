UNWIND $rows AS row
CREATE (:Forum {id: row.id, title: row.title, creationDate: row.creationDate})
