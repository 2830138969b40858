// The store's own node, and whether the server holds anything else
RETURN head(COLLECT { MATCH (s:Ideagraph) RETURN s {.format, .corpus, .loading, .stamp} }) AS store,
       EXISTS { MATCH () } AS occupied,
       [found IN [['Paper', EXISTS { (:Paper) }], ['Author', EXISTS { (:Author) }],
                  ['Concept', EXISTS { (:Concept) }], ['Run', EXISTS { (:Run) }],
                  ['Hypothesis', EXISTS { (:Hypothesis) }]] WHERE found[1] | found[0]] AS clashes
