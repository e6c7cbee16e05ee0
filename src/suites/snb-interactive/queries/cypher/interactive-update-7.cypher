MATCH (author:Person {id: $authorPersonId}), (parent:Message {id: $parentId}), (country:Place {id: $countryId})
CREATE (reply:Message {
  id: $commentId, type: 'Comment', creationDate: $creationDate, locationIP: $locationIp, browserUsed: $browserUsed,
  content: $content, length: $length
}), (reply)-[:hasCreator]->(author), (reply)-[:replyOf]->(parent), (reply)-[:messageIsLocatedIn]->(country)
WITH reply
UNWIND $tagIds AS tagId
MATCH (tag:Tag {id: tagId})
CREATE (reply)-[:messageHasTag]->(tag)
