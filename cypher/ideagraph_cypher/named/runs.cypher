// Every run, the latest first, with what became of its hypotheses
MATCH (r:Run)
RETURN r.id AS id, r.model AS model, r.until AS until, r.horizon AS horizon, r.seed AS seed, r.created AS created,
       COUNT { (r)-[:PROPOSED]->() } AS proposed,
       COUNT { (r)-[:PROPOSED {status: 'confirmed'}]->() } AS confirmed,
       COUNT { (r)-[:PROPOSED {status: 'open'}]->() } AS open
ORDER BY created DESC
