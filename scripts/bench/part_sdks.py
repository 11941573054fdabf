"""The app that is linked from the corpus's SDKs, and its .ipa, against 0.1.0."""

import shutil
import zipfile

import corpus
import release
from measure import Bench, count_events


def run(bench: Bench) -> None:
    corpus.fetch()
    payload = bench.folder / "Payload"
    shutil.rmtree(payload, ignore_errors=True)
    corpus.run_script("link_sdk_app.py", corpus.CORPUS, payload)
    app, ipa = payload / "Shop.app", bench.folder / "Shop.ipa"
    with zipfile.ZipFile(ipa, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(app.rglob("*")):
            archive.write(path, path.relative_to(bench.folder))
    for path, limit in ((app, 0.7), (ipa, 0.6)):
        events = count_events(path)
        assert events == count_events(path, release.program())
        print(f"{path.name}, {events} events")
        now, then, *_ = bench.compare(
            {
                "premain": ["premain", path],
                "0.1.0": [release.program(), path],
                "premain --jobs 1": ["premain", path, "--jobs", "1"],
                "premain --format json": ["premain", path, "--format", "json"],
            },
            runs=3,
        ).values()
        bench.at_most("time against 0.1.0", now.seconds / then.seconds, limit)
