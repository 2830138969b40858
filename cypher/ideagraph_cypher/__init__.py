"""Every query, the Browser guide and style, and the one layer that talks to Neo4j."""
