MATCH (investor:Person)-[e:personInvest]->(company:Company)
WHERE (investor.id = $pid1 OR investor.id = $pid2) AND e.timestamp > $startTime AND e.timestamp < $endTime
WITH company.id AS company,
  max(CASE WHEN investor.id = $pid1 THEN 1.0 ELSE 0.0 END) AS byFirst,
  max(CASE WHEN investor.id = $pid2 THEN 1.0 ELSE 0.0 END) AS bySecond
WITH avg(byFirst * bySecond) AS share
RETURN floor(coalesce(share, 0.0) * 1000 + 0.5) / 1000 AS jaccardSimilarity
