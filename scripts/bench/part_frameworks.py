"""An app with 300 frameworks against one with 30."""

from pathlib import Path

import generate
from measure import Bench, count_events

CLASSES_EACH = 100


def app(folder: Path, parts: list[Path]) -> Path:
    frameworks = []
    for number, part in enumerate(parts):
        inside = f"Kit{number}.framework/Kit{number}"
        flags = ["-dylib", "-install_name", f"@rpath/{inside}"]
        frameworks.append(generate.link(folder / "Frameworks" / inside, [part], flags))
    inputs = [generate.main_object(folder.parent), *frameworks]
    generate.link(folder / folder.stem, inputs, ["-rpath", "@executable_path/Frameworks"])
    assert count_events(folder) == len(parts) * generate.events_in(CLASSES_EACH)
    return folder


def run(bench: Bench) -> None:
    parts = generate.objects(bench.folder, 300, CLASSES_EACH)
    many, few = bench.compare(
        {
            "300 frameworks": ["premain", app(bench.folder / "Many.app", parts)],
            "30 frameworks": ["premain", app(bench.folder / "Few.app", parts[:30])],
        }
    ).values()
    bench.at_most("time for 10 times the frameworks", many.seconds / few.seconds, 10)
