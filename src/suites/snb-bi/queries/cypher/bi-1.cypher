// A photo has no content, so it is in no group, but it counts towards the total.
// Systems share no functions of dates. From 1970 to 2099, any four years have 1,461 days.
MATCH (message:Message)
WHERE message.creationDate < $datetime
WITH count(*) AS total
MATCH (message:Message)
WHERE message.creationDate < $datetime AND message.content IS NOT NULL
WITH total, message.length AS characters,
  1970 + (4 * (message.creationDate / 86400000) + 2) / 1461 AS year,
  message.type = 'Comment' AS isComment,
  CASE WHEN message.length < 40 THEN 0 WHEN message.length < 80 THEN 1 WHEN message.length < 160 THEN 2 ELSE 3 END
    AS lengthCategory
WITH total, year, isComment, lengthCategory,
  count(*) AS messageCount, avg(characters) AS averageMessageLength, sum(characters) AS sumMessageLength
RETURN year, isComment, lengthCategory, messageCount, averageMessageLength, sumMessageLength,
  1.0 * messageCount / total AS percentageOfMessages
ORDER BY year DESC, isComment, lengthCategory
