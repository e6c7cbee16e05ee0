MATCH (moderator:Person {id: $moderatorPersonId})
CREATE (forum:Forum {id: $forumId, title: $forumTitle, creationDate: $creationDate})-[:hasModerator]->(moderator)
WITH forum
UNWIND $tagIds AS tagId
MATCH (tag:Tag {id: tagId})
CREATE (forum)-[:forumHasTag]->(tag)
