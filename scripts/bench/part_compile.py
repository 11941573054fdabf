"""Compiling the program from nothing, against compiling 0.1.0."""

from concurrent.futures import ProcessPoolExecutor

import release
from corpus import ROOT
from measure import Bench


def run(bench: Bench) -> None:
    sources = [ROOT, release.sources()]
    folders = [bench.folder / "build", release.SOURCE / "build"]
    # At the same time, so that a busy host slows both alike.
    with ProcessPoolExecutor(len(sources)) as pool:
        now, then = pool.map(release.compile_program, sources, folders)
    print(f"  {now:.0f} CPU-seconds; 0.1.0 took {then:.0f}")
    bench.at_most("CPU time against 0.1.0", now / then, 0.85)
