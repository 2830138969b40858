"""The commands as methods. Each takes its command's options under the same names, and returns a DataFrame of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack

import pandas as pd

from ideagraph import (
    backtesting,
    backups,
    curating,
    explaining,
    exploring,
    exporting,
    forecasting,
    known_pairs,
    loading,
    marking,
    serving,
    track_record,
    unloading,
)
from ideagraph.listing import Wanted, check_choices, listed
from ideagraph.report import writing
from ideagraph.workspace import Workspace
from ideagraph_loaders.filters import make_filter
from ideagraph_loaders.settings import DOMAINS, GROUPINGS

if TYPE_CHECKING:
    from py2neo.ogm import Repository

File = Path | str
Names = str | Sequence[str]


class Fitting(TypedDict, total=False):
    """What `train` and `backtest` share."""

    horizon: int
    train_venues: Sequence[str]
    test_venues: Sequence[str]
    text: Sequence[Path]
    preset: str | None
    settings: Mapping[str, Any] | None
    device: str


@dataclass(frozen=True)
class Explanation:
    """docs/ideas.md explains each part. Only a stored hypothesis has an `id`."""

    statement: str
    id: str | None
    status: str | None
    as_of: int
    horizon: int | None
    probability: float | None
    surprise: float | None
    why: str | None
    verdict: str
    search: dict[str, str]
    note: str | None
    done: pd.DataFrame = field(repr=False)
    nearly: pd.DataFrame = field(repr=False)
    concepts: pd.DataFrame = field(repr=False)
    bridges: pd.DataFrame = field(repr=False)
    evidence: pd.DataFrame = field(repr=False)
    stances: pd.DataFrame = field(repr=False)
    analogies: pd.DataFrame = field(repr=False)
    history: pd.DataFrame = field(repr=False)

    @property
    def trends(self) -> pd.DataFrame:
        """Each concept's share of each year's papers, ready for `.plot()`."""
        return pd.DataFrame({one.name: pd.Series(one.share, one.years) for one in self.concepts.itertuples()})


class Ideagraph:
    """A workspace, by default IDEAGRAPH_HOME or ./.ideagraph. Neo4j starts when needed; a `with` block stops it."""

    def __init__(self, home: File | None = None, *, allow_other_data: bool = False) -> None:
        self.workspace = Workspace(home, allow_other_data=allow_other_data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workspace.server.stop()

    def load(
        self,
        *files: File,
        venues: Names = (),
        years: str | None = None,
        preset: str | None = None,
        columns: Mapping[str, str] | None = None,
        domain: str | None = None,
        tagger: str | None = None,
        terms: File | None = None,
        grouping: str | None = None,
        device: str = "auto",
        ray: str | None = None,
    ) -> dict[str, int]:
        """`years` is written as on the command line: "2000-2016"."""
        check_choices(domain=(domain, list(DOMAINS)), grouping=(grouping, GROUPINGS))
        wanted = make_filter(preset, tuple(listed(venues)), years)
        choices = loading.Choices(domain, tagger, terms, grouping, device, ray)
        return loading.load(self.workspace, [Path(file).expanduser() for file in files], wanted, choices, columns)

    def unload(self, *sources: File) -> dict[str, int]:
        return unloading.unload(self.workspace, sources)

    def sources(self) -> pd.DataFrame:
        return _typed(unloading.sources(self.workspace))

    def concepts(self, text: str = "", top: int = 20) -> pd.DataFrame:
        return _typed(exploring.search_concepts(self.workspace, text, top))

    def curate(self, action: Literal["merge", "split", "hide", "show"], name: str, *others: str) -> pd.DataFrame:
        check_choices(action=(action, ("merge", "split", "hide", "show")))
        return _typed(curating.decide(self.workspace, action, [name, *others]))

    def train(
        self,
        model: str | None = None,
        *,
        until: int | None = None,
        seed: int = 0,
        predict: bool = True,
        **options: Unpack[Fitting],
    ) -> pd.DataFrame:
        """Returns the validation figures."""
        return _typed(forecasting.train(self.workspace, model, until=until, seed=seed, then_predict=predict, **options))

    def predict(
        self,
        model: str | None = None,
        *,
        kind: str | None = None,
        size: int | None = None,
        about: Names = (),
        top: int = forecasting.TOP,
        search: str | None = None,
        device: str = "auto",
    ) -> pd.DataFrame:
        """Returns the whole new run, in rank order."""
        run = forecasting.predict(
            self.workspace, model, kind=kind, size=size, about=listed(about), top=top, search=search, device=device
        )
        return self.ideas(run=run, top=top, varied=False)

    def backtest(
        self,
        *models: str,
        until: int,
        protocols: Names = (),
        size: int = 3,
        seeds: int = 3,
        against: str | None = None,
        **options: Unpack[Fitting],
    ) -> pd.DataFrame:
        chosen = listed(protocols)
        return _typed(
            backtesting.backtest(
                self.workspace, models, until, protocols=chosen, size=size, seeds=seeds, against=against, **options
            )
        )

    def ideas(self, **wanted: Unpack[Wanted]) -> pd.DataFrame:
        return _typed(exploring.ideas(self.workspace, **wanted))

    def explain(self, *names: str, kind: str | None = None) -> Explanation:
        """A hypothesis's id, or two or more concepts."""
        found = explaining.explain(self.workspace, names, kind)
        return Explanation(
            **{one.name: found[one.name] if one.repr else pd.DataFrame(found[one.name]) for one in fields(Explanation)}
        )

    def query(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        """A named query, or Cypher that only reads."""
        return _typed(exploring.query(self.workspace, query, parameters))

    def runs(self, run: str | None = None) -> pd.DataFrame:
        """All runs, or each ordering of one."""
        return _typed(track_record.record(self.workspace, run) if run else track_record.runs(self.workspace))

    def delete_run(self, run: str) -> int:
        """Returns how many hypotheses went with it."""
        return track_record.delete_run(self.workspace, run)

    def dismiss(self, *ids: str, note: str | None = None, undo: bool = False) -> pd.DataFrame:
        return _typed(marking.mark(self.workspace, ids, not undo, note))

    def annotate(self, hypothesis: str, note: str) -> pd.DataFrame:
        return _typed(marking.mark(self.workspace, [hypothesis], note=note))

    def known(self, file: File | None = None, *, clear: bool = False) -> pd.DataFrame:
        return _typed(known_pairs.known(self.workspace, file, clear=clear))

    def report(self, file: File = writing.FILE, **options: Unpack[writing.Contents]) -> Path:
        return writing.report(self.workspace, file, **options)

    def export(self, what: str, file: File, *, types: Names = (), run: str | None = None) -> dict[str, int]:
        """`what` is papers, concepts, edges, hypotheses or evidence. Returns how much was written."""
        check_choices(what=(what, ("papers", "concepts", "edges", "hypotheses", "evidence")))
        if what == "evidence":
            return exporting.export_evidence(self.workspace, Path(file).expanduser(), run=run)
        return exporting.export_table(self.workspace, what, Path(file).expanduser(), types=listed(types), run=run)

    def browse(self, about: str | None = None, *, open_window: bool = True) -> dict[str, str]:
        """Returns Browser's address and login."""
        return serving.browse(self.workspace, about, open_window=open_window)

    def status(self) -> dict[str, Any]:
        return serving.status(self.workspace)

    def stop(self) -> bool:
        """Stop the workspace's own Neo4j, and say whether it was running."""
        return serving.stop(self.workspace)

    def backup(self, file: File) -> dict[str, int]:
        """Returns how much the file holds."""
        return backups.backup(self.workspace, Path(file).expanduser())

    def restore(self, file: File, *, force: bool = False) -> dict[str, int]:
        """`force` replaces a workspace that holds data."""
        return backups.restore(self.workspace, Path(file).expanduser(), force=force)

    def py2neo(self) -> "Repository":
        """For the classes of `ideagraph_cypher.ogm`. It needs the extra: pip install 'ideagraph[py2neo]'."""
        from ideagraph_cypher.ogm import repository

        with self.workspace.graph() as database:
            return repository(database.address)


def _typed(frame: pd.DataFrame) -> pd.DataFrame:
    """Commands print Python's own values. Here numbers get numeric columns, also where all of them are missing."""
    figures = dict.fromkeys(frame.columns.intersection(["probability", "surprise", "predicted"]), float)
    unset = {name: kind for name, kind in figures.items() if frame[name].isna().all()}
    return frame.infer_objects().astype(unset)
