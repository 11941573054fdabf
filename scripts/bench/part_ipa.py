"""An .ipa that is mostly assets, against inflating its binary and nothing else."""

import random
import zipfile

import generate
from measure import Bench, count_events

ASSETS = 3000
ASSET_BYTES = 100_000
BINARY = "Payload/App.app/App"


def run(bench: Bench) -> None:
    parts = generate.objects(bench.folder, 40, 1000)
    binary = generate.link(bench.folder / "App", [generate.main_object(bench.folder), *parts], [])
    ipa = bench.folder / "App.ipa"
    noise = random.Random(1)
    with zipfile.ZipFile(ipa, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(binary, BINARY)
        for number in range(ASSETS):
            archive.writestr(f"Payload/App.app/{number}.png", noise.randbytes(ASSET_BYTES), None, 1)
    print(
        f"{ipa.stat().st_size / 1e6:.0f} MB, with a binary of {binary.stat().st_size / 1e6:.0f} MB"
    )
    assert count_events(ipa) == 40 * generate.events_in(1000)
    premain, inflate = bench.compare(
        {"premain": ["premain", ipa], "inflating the binary": ["inflate_member", ipa, BINARY]}
    ).values()
    bench.at_most("time against inflating", premain.seconds / inflate.seconds, 1.5)
