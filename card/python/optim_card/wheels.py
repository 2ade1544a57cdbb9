"""Looks inside wheels and at what was installed from them. Each command prints one line of JSON.

    contents NAME WHEEL     the wheel's files, and which of them know the operator NAME
    installed PACKAGE DIR   the files below DIR, and where Python would import PACKAGE from
"""

from __future__ import annotations

import hashlib
import importlib.util
import json
import os
import re
import sys
import zipfile

from .libraries import describe

# Of a wheel's own folders, pip moves these two beside the packages. The rest is never imported.
MOVED = re.compile(r"^[^/]+\.data/(purelib|platlib)/")
NOT_IMPORTED = re.compile(r"^[^/]+\.(data|dist-info)/")


def contents(name: str, wheel: str) -> dict[str, object]:
    schema = re.compile(rb"(?<!\w)" + re.escape(name.encode()) + rb"(\.\w+)?\s*\(")
    files = []
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.namelist():
            path = MOVED.sub("", member)
            if member.endswith("/") or NOT_IMPORTED.match(path):
                continue
            data = archive.read(member)
            files.append({
                "path": path,
                "digest": hashlib.sha256(data).hexdigest(),
                "is_elf": data.startswith(b"\x7fELF"),
                "has_schema": name.encode() in data and schema.search(data) is not None,
            })
    return {"files": files}


def origin_of(package: str) -> str | None:
    """Asks about the top package alone, since finding one below it would import torch."""
    spec = importlib.util.find_spec(package.partition(".")[0])
    if spec is None:
        return None
    places = list(spec.submodule_search_locations or [spec.origin or ""])
    return os.path.realpath(places[0])


def installed(package: str, top: str) -> dict[str, object]:
    files = []
    for folder, _, names in os.walk(top):
        for name in names:
            path = os.path.join(folder, name)
            files.append({**describe(path), "path": os.path.relpath(path, top)})
    return {"files": files, "origin": origin_of(package)}


def main() -> None:
    command = {"contents": contents, "installed": installed}[sys.argv[1]]
    try:
        answer = command(*sys.argv[2:])
    except zipfile.BadZipFile as error:
        answer = {"damage": str(error)}
    print("\n" + json.dumps(answer))


if __name__ == "__main__":
    main()
