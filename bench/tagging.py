"""The shipped taggers' F1 on the test sets, in all and by type."""

from corpora import DATA

from ideagraph.taggers import score_tagger

TESTS = {
    "SciERC": (DATA / "entities/scierc/test.json", "cs"),
    "BC5CDR": (DATA / "entities/bc5cdr/CDR_TestSet.PubTator.txt", "biomed"),
}


def scores(tagger: str | None) -> dict[str, dict[str, float]]:
    return {name: score_tagger(file, domain, tagger, "cpu") for name, (file, domain) in TESTS.items()}


if __name__ == "__main__":
    for name in None, "fast":
        print(name or "default", scores(name))
