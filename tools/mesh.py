"""Writes the MeSH synonyms that ship with the biomed tagger: `python tools/mesh.py PUBTATOR_FILE...`."""

import json
import sys
from pathlib import Path

from ideagraph_loaders.tagging.labelled import read_labelled
from ideagraph_loaders.vocabulary.medicine import SYNONYMS, learn_synonyms

table = learn_synonyms(document for name in sys.argv[1:] for document in read_labelled(Path(name)))
SYNONYMS.write_text(json.dumps(table, indent=0) + "\n")
print(f"{len(table)} names of {len(set(table.values()))} MeSH ids")
