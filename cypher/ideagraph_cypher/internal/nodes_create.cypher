// Create nodes from rows of [further labels, properties]
UNWIND $rows AS row
CREATE (n:$([$label] + row[0]))
SET n = row[1]
