"""What a Python offers, in the sections that card/scripts/survey.bash prints.

It is sent as text, before there is a link, so it uses nothing else of this package.
"""

import importlib
import importlib.util
import os
import re
import sys

PACKAGES = ("torch", "torch_npu")
OLDEST_PYTHON = (3, 8)


def tell(name: str, subject: str, body: object) -> None:
    print(f"\x1e{name}\x1f{subject}\x1f{body}\x1e", flush=True)


def stated_version(package: str, origin: str) -> str:
    """The package's own files come first: metadata may be that of a copy which it shadows."""
    for path in (os.path.join(os.path.dirname(origin), "version.py"), origin):
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as source:
                match = re.search(r"^__version__\s*=\s*['\"]([^'\"]+)", source.read(), re.M)
            if match:
                return match.group(1)
    try:
        return str(importlib.import_module("importlib.metadata").version(package))
    except ImportError:
        return ""


def look() -> None:
    """Imports none of the packages, which would take seconds."""
    tell("interpreter", "", "%d.%d.%d" % sys.version_info[:3])
    for package in PACKAGES:
        spec = importlib.util.find_spec(package)
        if spec and spec.origin:
            tell("package", package, stated_version(package, spec.origin))
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit("optim needs Python %d.%d or later" % OLDEST_PYTHON)


def load() -> None:
    for package in PACKAGES:
        tell("package", package, getattr(importlib.import_module(package), "__version__", ""))
    npu = importlib.import_module("torch").npu
    count = npu.device_count()
    if count:
        tell("soc", "", npu.get_device_name(0))
    tell("devices", "", count)


if __name__ == "__main__":
    {"look": look, "load": load}[sys.argv[1]]()
