# A slice has a colon. With its end as a parameter, Kuzu cannot tell the type of a sum over it.
'\[\.\.\$truncationLimit\]': "[:%truncationLimit%]"
# The Node binding rounds an INT64 beyond 2^53.
'([\w.]+) AS (\w+Id)\b': "CAST($1 AS INT128) AS $2"
"RETURN (.+) AS path": "RETURN CAST($1 AS INT128[]) AS path"
# Lists of ids are bound as text.
'\$(frontier|persons)': "CAST($& AS INT64[])"
# Ladybug drops the ORDER BY of a LIMIT that an aggregate without a key follows.
"^WITH$": "WITH 1 AS key,"
