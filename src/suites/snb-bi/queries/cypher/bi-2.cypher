MATCH (:TagClass {name: $tagClass})<-[:hasType]-(tag:Tag)
OPTIONAL MATCH (tag)<-[:messageHasTag]-(message:Message)
WHERE message.creationDate >= $date AND message.creationDate < $windowsEnd
WITH tag.id AS tagId, tag.name AS tagName,
  sum(CASE WHEN message.creationDate < $secondWindow THEN 1 ELSE 0 END) AS countWindow1,
  sum(CASE WHEN message.creationDate >= $secondWindow THEN 1 ELSE 0 END) AS countWindow2
RETURN tagName, countWindow1, countWindow2, abs(countWindow1 - countWindow2) AS diff
ORDER BY diff DESC, tagName
LIMIT 100
