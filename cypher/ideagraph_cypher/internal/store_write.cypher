// Record the store's format and state
MERGE (s:Ideagraph)
SET s.format = $format, s.corpus = $corpus, s.loading = $loading
