"""usage: main.py FOLDER [PART...]. A part NAME is the `run` function of part_NAME.py."""

import importlib
import sys
from pathlib import Path

from measure import Bench


def main(folder: Path, chosen: list[str]) -> int:
    known = sorted(path.stem[len("part_") :] for path in Path(__file__).parent.glob("part_*.py"))
    if not set(chosen) <= set(known):
        sys.exit(f"the parts are: {', '.join(known)}")
    missed = 0
    for name in chosen or known:
        print(f"\n## {name}", flush=True)
        bench = Bench(folder / name)
        importlib.import_module(f"part_{name}").run(bench)
        missed += bench.missed
    print(f"\n{missed} targets missed")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
