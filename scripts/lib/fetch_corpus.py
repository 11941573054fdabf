"""Downloads and unpacks the vendor packages of a table, checking each against its hash.

usage: fetch_corpus.py PACKAGES.tsv FOLDER
"""

import base64
import csv
import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path


def unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")


def fetch(package: str, integrity: str, nested: list[str], target: Path) -> None:
    """Works in a scratch folder, so that `target` exists only when it is whole."""
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        scratch = Path(name)
        subprocess.run(
            ["npm", "pack", "--silent", "--ignore-scripts", package],
            cwd=scratch,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        (tarball,) = scratch.glob("*.tgz")
        digest = base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
        if f"sha512-{digest}" != integrity:
            sys.exit(f"{package}: the download does not match its recorded hash")
        unpack(tarball, scratch)
        for archive in nested:
            unpack(scratch / "package" / archive, scratch / "package" / f"{archive}.d")
        (scratch / "package").rename(target)


def main(table: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with table.open(newline="") as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            target = folder / row["package"].replace("/", "+")
            if not target.exists():
                print(f"fetching {row['package']}", file=sys.stderr)
                nested = [name for name in row["nested_archives"].split() if name != "-"]
                fetch(row["package"], row["integrity"], nested, target)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).resolve())
