"""The slowest of the vendor binaries, each taken alone with all that it links.

JSON is the format that takes most reading.
"""

import json

from corpus import CORPUS, TABLES, fetch
from measure import Bench, Command

STATIC_SDK = {
    "package": "@appdynamics/react-native-agent@23.5.0",
    "input": "ios/ADEUMInstrumentation.xcframework",
    "arch": "arm64",
}


def run(bench: Bench) -> None:
    fetch()
    commands: dict[str, Command] = {}
    for number, case in enumerate(
        [*json.loads((TABLES / "expected.json").read_text()), STATIC_SDK]
    ):
        path = CORPUS / case["package"].replace("/", "+") / case["input"]
        commands[f"{number:2} {path.name[:32]} {case['arch']}"] = [
            "premain",
            path,
            "--arch",
            case["arch"],
            "--format",
            "json",
        ]
    slowest = max(timing.seconds for timing in bench.compare(commands, runs=3).values())
    bench.at_most("seconds for the slowest", slowest, 0.5)
