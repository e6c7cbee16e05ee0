# Ladybug drops the ORDER BY of a LIMIT that an aggregate without a key follows.
'^WITH (?=collect\(forumId\))': "WITH 1 AS key, "
