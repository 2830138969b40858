// The concept that goes by a normalised name, or else by a spelling
MATCH (c:Concept) WHERE $key IN c.keys OR any(alias IN c.aliases + c.id WHERE toLower(alias) = toLower($name))
RETURN c.id AS id, c.name AS name, c.keys AS keys, c.aliases AS aliases
ORDER BY $key IN c.keys DESC, c.papers DESC LIMIT 1
