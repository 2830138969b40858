"""Fits the weights that find vague concepts to vague_names.tsv, which is model-labelled, and grades them.

Each corpus is graded twice: with weights fitted to all the labels, and with weights that saw none of
its own, as a new field would be. `--write` replaces the shipped weights.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import tagged
from sklearn.linear_model import LogisticRegression

from ideagraph_loaders.settings import DOMAINS, Settings
from ideagraph_loaders.vocabulary.concepts import concept_groups
from ideagraph_loaders.vocabulary.curation import owners
from ideagraph_loaders.vocabulary.grouped import group_mentions
from ideagraph_loaders.vocabulary.labelling import label_groups
from ideagraph_loaders.vocabulary.names import name_key
from ideagraph_loaders.vocabulary.usage import measure_usage
from ideagraph_loaders.vocabulary.vagueness import WEIGHTS, judge

LABELS = pd.read_csv(Path(__file__).with_name("vague_names.tsv"), sep="\t", keep_default_na=False)
# A domain's own weights are held closer to zero than the ones that all share.
OWN_SCALE = 0.7


class Corpus:
    def __init__(self, name: str, domain: str, labels: pd.DataFrame) -> None:
        self.name, self.domain = name, domain
        self.grouped = group_mentions(tagged(name, domain), Settings(domain), [])
        owner = owners(self.grouped.names)
        self.concepts = label_groups(self.grouped, owner, concept_groups(self.grouped))
        self.usage = measure_usage(self.concepts, self.grouped.mentions, self.grouped.names)
        groups = labels["name"].map(name_key).map(owner)
        self.vague = labels["vague"].groupby(groups).first().loc[lambda found: found.index.isin(self.concepts.index)]

    def grade(self, label: str, weights: pd.DataFrame) -> None:
        excluded = judge(self.concepts, self.grouped, self.usage, weights).notna()
        table = self.concepts.assign(vague=self.vague).loc[self.usage["papers"].sort_values(ascending=False).index]
        kept, dropped = table[~excluded[table.index]].head(200), table[excluded[table.index]].head(100)
        print(f"{self.name} ({self.domain}), {label}")
        for title, rows, wrong in (
            ("vague among the top 200 eligible", kept, 1),
            ("real among the top 100 excluded", dropped, 0),
        ):
            names = rows["name"][rows["vague"] == wrong]
            unlabelled = rows["vague"].isna().sum()
            print(f"  {len(names)} {title} ({unlabelled} have no label): {'; '.join(names)}")


def fit(corpora: list[Corpus]) -> pd.DataFrame:
    measures = pd.concat(one.usage.loc[one.vague.index] for one in corpora).drop(columns="papers").assign(intercept=1)
    domains = np.repeat([one.domain for one in corpora], [len(one.vague) for one in corpora])
    own = [OWN_SCALE * measures.to_numpy() * (domains == domain)[:, None] for domain in DOMAINS]
    model = LogisticRegression(fit_intercept=False, max_iter=2000)
    model.fit(np.hstack([measures, *own]), pd.concat(one.vague for one in corpora))
    shared, *each = np.split(model.coef_[0], 1 + len(DOMAINS))
    return pd.DataFrame(dict(zip(DOMAINS, shared + OWN_SCALE * np.array(each), strict=True)), measures.columns).round(3)


corpora = [Corpus(*key, labels) for key, labels in LABELS.groupby(["corpus", "domain"], sort=False)]
for corpus in corpora:
    corpus.grade("fitted to all labels", fit(corpora))
    corpus.grade("its own corpus left out", fit([other for other in corpora if other.name != corpus.name]))
if "--write" in sys.argv:
    WEIGHTS.write_text(fit(corpora).to_json(indent=1) + "\n")
