"""What Browser shows after login: a style for the graph, and a guide with the named queries."""

import json
from html import escape
from pathlib import Path

from ideagraph_cypher.queries import named_queries


def style() -> str:
    """The style as one line of JSON. Fetched by address, it would be printed on top of the guide."""
    return json.dumps(json.loads((Path(__file__).parent / "browser" / "style.json").read_text()))


def write_guide(folder: Path) -> None:
    """One page for each query that needs no parameter, the ideas first."""
    ready = [query for query in named_queries().values() if not query.examples]
    slides = "".join(
        f"<slide><h3>{escape(query.title)}</h3><p>Click the query, then run it. The arrows lead to more.</p>"
        f'<pre class="runnable">{escape(query.text, quote=False)}</pre></slide>'
        for query in sorted(ready, key=lambda query: query.name != "ideas")
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ideagraph.html").write_text(f'<article class="guide"><carousel>{slides}</carousel></article>')
