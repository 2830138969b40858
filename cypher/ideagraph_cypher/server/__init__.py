"""Runs Neo4j Community and Browser on this machine, without Docker."""
