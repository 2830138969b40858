"""Finding mentions of concepts in text."""
