"""Makes a backup. The server keeps running, and commands that would change the workspace wait."""

from pathlib import Path

from ideagraph.backups.archives import is_backup, write_archive
from ideagraph.backups.history import read_history
from ideagraph.corpus import Corpus
from ideagraph.errors import UsageError
from ideagraph.exporting.files import whole
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database
from ideagraph_loaders.vocabulary.curation import read_decisions
from ideagraph_models.storage import trainings


def backup(workspace: Workspace, file: Path) -> dict[str, int]:
    """Returns how much it holds. `file` may be an earlier backup, which stays until the new one is whole."""
    if file.is_file() and file.stat().st_size and not is_backup(file):
        raise UsageError(f"{file} exists and is no backup, so it is not replaced. Name another file.")
    with workspace.editing() as database:
        # A backup that could not be restored must fail now.
        read_decisions(workspace.curation_file)
        if database.read("store_read")[0]["store"]["corpus"] != Corpus.open(workspace.corpus_file).id:
            raise UsageError(
                f"The graph at {database.address.bolt_url} was loaded from another workspace. Back that one up."
            )
        models = [path for folder in trainings(workspace.models, None) for path in sorted(folder.rglob("[!.]*"))]
        files = [workspace.corpus_file, workspace.curation_file, workspace.rejected_file, *models]
        with whole(workspace, file) as partial:
            write_archive(partial, workspace.home, list(filter(Path.is_file, files)), read_history(database))
        return totals(workspace, database)


def totals(workspace: Workspace, database: Database) -> dict[str, int]:
    return database.read("counts")[0] | {"models": len(trainings(workspace.models, None))}
