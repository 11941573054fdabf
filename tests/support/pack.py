"""usage: pack.py ZIP PATH... Zips as `zip -ry` does."""

import os
import sys
import zipfile


def add(archive, path):
    if os.path.islink(path):
        link = zipfile.ZipInfo(path)
        link.external_attr = 0o120755 << 16
        archive.writestr(link, os.readlink(path))
        return
    archive.write(path)
    for name in sorted(os.listdir(path)) if os.path.isdir(path) else []:
        add(archive, f"{path}/{name}")


with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as output:
    for top in sys.argv[2:]:
        add(output, top)
