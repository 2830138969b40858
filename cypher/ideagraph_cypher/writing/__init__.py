"""Makes the corpus's part of the graph equal to a set of tables."""
