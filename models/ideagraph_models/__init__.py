"""From a slice to scores, proposals and figures. Nothing here knows a database or a paper format."""
