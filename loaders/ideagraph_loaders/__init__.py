"""Files to papers, text to mentions, names to concepts. Nothing here touches a database."""
