MATCH (author:Person {id: $authorPersonId}), (forum:Forum {id: $forumId}), (country:Place {id: $countryId})
CREATE (post:Message {
  id: $postId, type: 'Post', creationDate: $creationDate, locationIP: $locationIp, browserUsed: $browserUsed,
  content: $content, length: $length, imageFile: $imageFile, language: $language
}), (post)-[:hasCreator]->(author), (forum)-[:containerOf]->(post), (post)-[:messageIsLocatedIn]->(country)
WITH post
UNWIND $tagIds AS tagId
MATCH (tag:Tag {id: tagId})
CREATE (post)-[:messageHasTag]->(tag)
