// The ends of all links of three types. Without labels or years, each is one scan that reads no node.
MATCH (a)-[:MENTIONS]->(b) WITH collect(id(a)) AS start, collect(id(b)) AS end RETURN 'MENTIONS' AS type, start, end
UNION ALL
MATCH (a)-[:WROTE]->(b) WITH collect(id(a)) AS start, collect(id(b)) AS end RETURN 'WROTE' AS type, start, end
UNION ALL
MATCH (a)-[:BROADER]->(b) WITH collect(id(a)) AS start, collect(id(b)) AS end RETURN 'BROADER' AS type, start, end
