"""The slowest of the vendor binaries, each taken alone with all that it links."""

import json
import subprocess
import sys
from pathlib import Path

from measure import Bench, Command

ROOT = Path(__file__).parents[2]
TABLES = ROOT / "testdata" / "corpus"
CORPUS = ROOT / "build" / "corpus"
STATIC_SDK = {
    "package": "@appdynamics/react-native-agent@23.5.0",
    "input": "ios/ADEUMInstrumentation.xcframework",
    "arch": "arm64",
}


def run(bench: Bench) -> None:
    fetch = ROOT / "scripts" / "lib" / "fetch_corpus.py"
    subprocess.run([sys.executable, fetch, TABLES / "packages.tsv", CORPUS], check=True)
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
        ]
    slowest = max(timing.seconds for timing in bench.compare(commands, runs=3).values())
    bench.at_most("seconds for the slowest", slowest, 0.5)
