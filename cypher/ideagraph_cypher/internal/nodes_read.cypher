// The second label and some properties of each node, in the order asked
UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node
RETURN collect([head([label IN labels(n) WHERE label IN $labels]), [key IN $keys | n[key]]]) AS rows
