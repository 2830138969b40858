"""Ideagraph reads a field's papers into Neo4j, and writes the ideas likely to come next back as hypotheses."""
