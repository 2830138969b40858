// How many nodes have a label
MATCH (n:$($label))
RETURN count(n) AS count
