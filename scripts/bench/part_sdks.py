"""The app that is linked from the corpus's SDKs, and its .ipa, each beside a peer."""

import shutil
import zipfile
from pathlib import Path

import corpus
from measure import Bench, Command, count_events


def run(bench: Bench) -> None:
    corpus.fetch()
    payload = bench.folder / "Payload"
    shutil.rmtree(payload, ignore_errors=True)
    corpus.run_script("link_sdk_app.py", corpus.CORPUS, payload)
    app, ipa = payload / "Shop.app", bench.folder / "Shop.ipa"
    with zipfile.ZipFile(ipa, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(app.rglob("*")):
            archive.write(path, path.relative_to(bench.folder))
    assert count_events(app) == count_events(ipa)
    binaries = [app / "Shop", *(each / each.stem for each in app.glob("Frameworks/*.framework"))]
    peers: list[tuple[Path, Command, float]] = [
        (app, ["llvm-objdump", "--macho", "--objc-meta-data", *binaries], 0.4),
        (ipa, ["unzip", "-t", ipa], 0.6),
    ]
    for path, peer, most in peers:
        print(f"{path.name}, {count_events(path)} events")
        _, no_calls, other = bench.compare(
            {
                "premain": ["premain", path],
                "premain --no-calls": ["premain", path, "--no-calls"],
                str(peer[0]): peer,
            },
            runs=2,
        ).values()
        bench.at_most(f"--no-calls against {peer[0]}", no_calls.seconds / other.seconds, most)
