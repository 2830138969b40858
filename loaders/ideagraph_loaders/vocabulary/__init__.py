"""From mentions to concepts: which names are one, which are too vague, and which are broader."""
