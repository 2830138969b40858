"""Chooses a corpus's tagger, and gives records their mentions."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_loaders.cleaning import Cleaned, clean
from ideagraph_loaders.records import GIVEN, RECORDS, paper_text, with_columns
from ideagraph_loaders.settings import FAST, TRAINED, Settings
from ideagraph_loaders.tagging.cache import Cache, CachedTagger, Tagger
from ideagraph_loaders.tagging.consistency import ConsistentTagger
from ideagraph_loaders.tagging.hub import HubTagger
from ideagraph_loaders.tagging.mentions import describe
from ideagraph_loaders.tagging.phrases import PhraseTagger
from ideagraph_loaders.tagging.terms import TermTagger

CHUNK = 256

_TAGGED = pa.schema([RECORDS.field(name) for name in ("tagger", "mentions", "reader")])


def open_tagger(settings: Settings, device: str, cache: Path | None = None) -> Tagger:
    source = network_source(settings)
    network = open_network(source, device) if source else None
    return complete_tagger(CachedTagger(network, Cache(cache)) if network and cache else network, settings)


def network_source(settings: Settings) -> str | None:
    """The file, folder or hub name of the network that the settings ask for. The general domain needs none."""
    if settings.tagger not in (None, FAST):
        return settings.tagger
    if settings.domain != "general":
        return str(TRAINED / f"{settings.domain}{'-fast' if settings.tagger else ''}.safetensors")
    return None


def open_network(source: str, device: str, cores: int | None = None) -> Tagger:
    if not source.endswith(".safetensors"):
        return HubTagger(source, device)
    from ideagraph_loaders.tagging.spans import SpanTagger

    return SpanTagger(Path(source), device, cores)


def complete_tagger(network: Tagger | None, settings: Settings) -> Tagger:
    """A network with the rules that follow it."""
    tagger = ConsistentTagger(network) if network else PhraseTagger()
    return TermTagger(tagger, settings.terms) if settings.terms else tagger


def untagged(records: pa.Table, *, retag: bool) -> np.ndarray:
    """The rows that need a tagger: the new ones, or with `retag` all that did not bring their own concepts."""
    taggers = records["tagger"]
    wanted = pc.not_equal(taggers.fill_null(""), GIVEN) if retag else taggers.is_null()
    return np.flatnonzero(pc.and_not(wanted, records["deleted"].fill_null(False)))


def tag_records(
    records: pa.Table, rows: np.ndarray, tagger: Tagger, advance: Callable[[int], object] = lambda _: None
) -> pa.Table:
    """The records, with new mentions in `rows`, whose stances are then unread."""
    parts = [_TAGGED.empty_table()]
    for chunk in chunks(records, rows):
        parts.append(tag_chunk(chunk, tagger))
        advance(chunk.num_rows)
    return with_columns(records, rows, pa.concat_tables(parts))


def chunks(records: pa.Table, rows: np.ndarray) -> list[pa.RecordBatch]:
    """The papers in the groups that are tagged, and cached, together."""
    return list(records.select(["title", "abstract"]).take(rows).combine_chunks().to_batches(CHUNK))


def cleaned_texts(chunk: pa.RecordBatch) -> list[Cleaned]:
    return [clean(paper_text(**paper)) for paper in chunk.to_pylist()]


def tag_chunk(chunk: pa.RecordBatch, tagger: Tagger) -> pa.Table:
    texts = cleaned_texts(chunk)
    found = tagger.find([text.text for text in texts])
    mentions = [describe(text, labels) for text, labels in zip(texts, found, strict=True)]
    return pa.table([[tagger.name] * len(texts), mentions, [None] * len(texts)], schema=_TAGGED)
