// The papers of some concepts, as parallel lists. A paper without a year has 0.
MATCH (c:Concept) WHERE c.id IN $ids
CALL (c) {
  MATCH (c)<-[mention:MENTIONS]-(p)
  RETURN collect(p.id) AS papers, collect(coalesce(p.year, 0)) AS years,
         collect(coalesce(mention.sentences, [])) AS sentences
}
RETURN c.id AS id, papers, years, sentences
