import bz2
import gzip
import json
import lzma
import zipfile

import pytest

from ideagraph_loaders.errors import InputError
from ideagraph_loaders.filters import Filter, make_filter
from ideagraph_loaders.formats.json_lines import MAX_RECORD
from ideagraph_loaders.reading import read_file
from tests.corpora import make_papers

PAPERS = [paper | {"authors": ["Zoë Ash"]} for paper in make_papers([2010], 4)]
TEXT = "".join(json.dumps(paper, ensure_ascii=False) + "\n" for paper in PAPERS)


@pytest.fixture
def read(tmp_path):
    def read_content(content, wanted=None):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(tmp_path / "file", wanted or Filter())

    return read_content


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TEXT.encode()),
        lzma.compress(TEXT.encode()),
        bz2.compress(TEXT.encode()),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace('"title"', '"Title"').replace(": 2010", ': "May 2010"'),
        TEXT.replace(": 2010", ': 2010.0, "doi": NaN'),
    ],
    ids=["gzip", "xz", "bzip2", "bom", "utf-16", "crlf", "typed", "pandas"],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    reading = read(content)
    assert (reading.records, reading.rejected) == (read(TEXT).records, [])


def test_a_zip_gives_the_records_of_all_its_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "dblp.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dblp-ref/", "")
        archive.writestr("dblp-ref/0.json", TEXT)
        archive.writestr("dblp-ref/1.json", TEXT + "{")
        archive.writestr("__MACOSX/._0.json", "\0\5")
    reading = read_file(tmp_path / "dblp.zip", Filter())
    assert reading.records.num_rows == 8
    assert [bad.place for bad in reading.rejected] == [f"{tmp_path / 'dblp.zip'}: dblp-ref/1.json, line 5"]

    (tmp_path / "dblp.zip").write_bytes((tmp_path / "dblp.zip").read_bytes()[:200])
    with pytest.raises(InputError, match="a zip that is cut off"):
        read_file(tmp_path / "dblp.zip", Filter())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"[1]", "not a JSON object"),
        (b'{"year": 2000}', "no title"),
        (b'{"title": "T", "year": "soon"}', "'soon' holds no year"),
        (b'{"title": ["T"]}', "title is not text"),
        (b'{"title": "Caf\xe9"}', "not UTF-8"),
        (b'{"title": "T", "id": "' + b"x" * 9000 + b'"}', "id is over the limit"),
        (b'{"title": "' + b"x" * 2 * MAX_RECORD + b'"}', "over the limit of 2,000,000"),
        (b'{"title": ' + b"[" * 5000, "recursion limit"),
        (b'{"id": "a", "concepts": [{"name": "x", "type": "Gene"}]}', "'Gene'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_rejected_alone(read, line, cause):
    reading = read(TEXT.encode() + line + b"\n" + TEXT.encode())
    [bad] = reading.rejected
    assert (reading.records.num_rows, bad.place.endswith("line 5"), cause in bad.reason) == (8, True, True)


def test_a_cut_off_archive_keeps_what_came_before(read):
    packed = gzip.compress("".join(json.dumps(paper) + "\n" for paper in make_papers(per_year=400)).encode())
    reading = read(packed[: len(packed) * 3 // 4])
    assert reading.records.num_rows > 1000
    assert "the rest cannot be read" in reading.rejected[-1].reason


@pytest.mark.parametrize(
    ("preset", "venues", "years", "kept"),
    [
        ("csd-nlp", (), None, 2),
        (None, ("cvpr",), None, 1),
        (None, ("Computer Vision and Pattern Recognition", "ACL"), "2010", 2),
        (None, ("vision",), None, 0),
        (None, (), "2011-", 0),
        (None, (), "-2010", 4),
    ],
)
def test_filters(read, preset, venues, years, kept):
    reading = read(TEXT, make_filter(preset, venues, years))
    assert (reading.records.num_rows, reading.filtered.total()) == (kept, 4 - kept)


def test_a_venue_may_have_a_comma_in_its_name():
    assert Filter(("ACL", "logic", "language and computation")).keeps("Logic, Language and Computation", 2000, True)


@pytest.mark.parametrize("years", ["2016-2000", "recent", "-"])
def test_bad_years_are_refused(years):
    with pytest.raises(InputError, match="no range of years"):
        make_filter(None, (), years)
