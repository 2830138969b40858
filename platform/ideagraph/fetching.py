"""Downloads public corpora into the per-user cache."""

import logging
from pathlib import Path

from platformdirs import user_cache_path

from ideagraph.progress import progress
from ideagraph_loaders.download import DBLP_HELP, DBLP_V10, download
from ideagraph_loaders.errors import InputError

log = logging.getLogger(__name__)


def fetch_dblp(url: str | None = None) -> Path:
    """AMiner's DBLP V10, from its publisher or from a mirror."""
    target = user_cache_path("ideagraph") / "downloads" / "dblp.v10.zip"
    log.info("DBLP V10 is kept in %s.", target)
    try:
        with progress("Downloading DBLP V10 (MB)") as bar:
            return download(url or DBLP_V10, target, lambda done, total: bar.update(done >> 20, total and total >> 20))
    except InputError as error:
        raise InputError(f"{error} {DBLP_HELP}") from error
