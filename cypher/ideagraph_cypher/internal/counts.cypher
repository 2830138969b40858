// How much the graph holds
RETURN COUNT { (:Paper) } AS papers, COUNT { (:Concept) } AS concepts,
       COUNT { (:Run) } AS runs, COUNT { (:Hypothesis) } AS hypotheses
