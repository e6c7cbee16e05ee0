UNWIND $rows AS row
CREATE (:Message {
  id: row.id, type: row.type, creationDate: row.creationDate, locationIP: row.locationIP, browserUsed: row.browserUsed,
  content: row.content, length: row.length, imageFile: row.imageFile, language: row.language
})
