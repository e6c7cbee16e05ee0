# Its collect loses the order of many rows, and it cannot sort a list. So where a vertex has too many edges, each is kept
# if few enough come before it.
'ORDER BY (.+) SKIP 0\nWITH (.+),\s+collect\((.+)\)\[\.\.\$truncationLimit\] AS kept': |-
  WITH $2, collect({key: [$1], step: $3}) AS steps
  WITH $2, [i IN range(0, size(steps) - 1)
    WHERE size([j IN range(0, CASE WHEN size(steps) > $$truncationLimit THEN size(steps) - 1 ELSE -1 END)
      WHERE steps[j].key < steps[i].key OR (steps[j].key = steps[i].key AND j < i)]) < $$truncationLimit
    | steps[i].step] AS kept
