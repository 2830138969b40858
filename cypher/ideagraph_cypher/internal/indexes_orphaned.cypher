// The indexes of our constraints whose creation was cut short
SHOW INDEXES YIELD name, labelsOrTypes, properties, owningConstraint
WHERE owningConstraint IS NULL AND properties = ['id']
  AND replace(name, '_', '') = toLower(labelsOrTypes[0]) + 'id'
  AND labelsOrTypes[0] IN ['Paper', 'Author', 'Concept', 'Run', 'Hypothesis', 'Withdrawn', 'KnownPair']
RETURN name
