import pandas as pd


def find_vague(concepts, mentions, names, papers, ambiguous):
    return pd.Series(None, concepts.index, dtype=object)
