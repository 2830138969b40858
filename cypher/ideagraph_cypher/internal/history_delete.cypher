// Delete all runs, hypotheses, marks and known pairs
MATCH (n:Run|Hypothesis|Withdrawn|KnownPair) DETACH DELETE n
