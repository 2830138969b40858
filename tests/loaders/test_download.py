from http.server import BaseHTTPRequestHandler

import pytest

from ideagraph_loaders.download import download
from tests.serving import serve

CONTENT = bytes(range(256)) * 2_000


def flaky(requests, *, ranges=True, status=None):
    """Cuts off its first answer halfway."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.headers["Range"], self.headers["If-Range"]))
            start = int(self.headers["Range"][6:-1]) if ranges and self.headers["Range"] else 0
            self.send_response(status or (206 if start else 200))
            self.send_header("Content-Length", str(len(CONTENT) - start))
            self.send_header("ETag", '"v1"')
            self.end_headers()
            self.wfile.write(b"" if status else CONTENT[start : 2**18 if len(requests) == 1 else None])

    return Handler


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_is_resumed(tmp_path, ranges):
    requests, seen = [], []
    with serve(flaky(requests, ranges=ranges)) as url:
        assert download(url, tmp_path / "file.zip", lambda *both: seen.append(both)).read_bytes() == CONTENT
        download(url, tmp_path / "file.zip")
    assert requests == [(None, None), (f"bytes={2**18}-", '"v1"')]
    assert seen[-1] == (len(CONTENT), len(CONTENT))
    assert [path.name for path in tmp_path.iterdir()] == ["file.zip"]


def test_a_failed_fetch_says_where_to_get_the_file(platform, tmp_path, monkeypatch):
    monkeypatch.setattr("ideagraph.fetching.user_cache_path", lambda _: tmp_path)
    with serve(flaky([], status=404)) as url:
        said = platform.error("fetch", "dblp", "--url", url)
    assert all(part in said for part in ("HTTP 404", "aminer.org/citation", "make load-dblp FILE="))
