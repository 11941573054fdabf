"""A diff of 10,000 events against one of 1,000. The new build is linked in reverse."""

import json
import subprocess

import generate
from measure import Bench, Command

EACH = 100
SOURCE = "".join(
    f'CONSTRUCTOR static void start{generate.MARK}n{n}(void) {{ puts("{generate.MARK} {n}"); }}\n'
    for n in range(EACH)
)


def command(bench: Bench, count: int) -> Command:
    parts = generate.copies(generate.compile_text(SOURCE, bench.folder / "template.o"), count + 1)
    main = generate.main_object(bench.folder)
    old = generate.link(bench.folder / f"old{count}" / "App", [main, *parts[:-1]], [])
    new = generate.link(bench.folder / f"new{count}" / "App", [main, *parts[:0:-1]], [])
    diff: Command = ["premain", "diff", old, new, "--format", "json"]
    changes = json.loads(subprocess.run(diff, check=True, capture_output=True).stdout)["changes"]
    assert sum(change["change"] == "moved" for change in changes) == (count - 2) * EACH
    return diff


def run(bench: Bench) -> None:
    many, few = bench.compare(
        {"10,000 events": command(bench, 100), "1,000 events": command(bench, 10)}
    ).values()
    # Sorting makes it n log n, which is 13.3 times.
    bench.at_most("time for 10 times the events", many.seconds / few.seconds, 13.3)
