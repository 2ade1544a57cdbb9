"""Runs a project's pytest files, and says what happens as it happens, so a crash loses nothing.

The one argument is a JSON object: files, device, seed, package and libraries. Standard output gets
one object a line, with a `kind` and a `name`:

    begin     a test, or the collection of a file
    result    of that: also `status` and `message`
    library   the path of a mapped namesake of one of the libraries: also `digest`
    package   the path from which the package was imported
    end       pytest has finished: `message` says why, if it could not do its job
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import random
import sys
from typing import Any, TextIO

from .libraries import describe, name_of

VISIBLE = "ASCEND_RT_VISIBLE_DEVICES"
PYTEST_DID_ITS_JOB = (0, 1, 5)  # all passed; some failed; there were none


def reason_of(report: Any) -> str:
    if hasattr(report, "wasxfail"):
        return f"expected to fail: {report.wasxfail}"
    if isinstance(report.longrepr, tuple):  # a skip: file, line, reason
        return str(report.longrepr[2])
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return str(crash.message).partition("\n")[0]
    return report.longreprtext.strip().rpartition("\n")[2].lstrip("E ") or "it failed"


class Witness:
    """A pytest plug-in."""

    def __init__(self, request: dict[str, Any], stream: TextIO) -> None:
        self.request = request
        self.stream = stream
        self.told: set[str] = set()
        self.verdict = ("skip", "it did not run")

    def tell(self, kind: str, name: str = "", **more: str | None) -> None:
        print(json.dumps({"kind": kind, "name": name, **more}), file=self.stream, flush=True)

    def tell_what_is_loaded(self) -> None:
        wanted = [name_of(path) for path in self.request["libraries"]]
        with open("/proc/self/maps", errors="replace") as maps:
            paths = {line[line.index("/"):].rstrip("\n") for line in maps if "/" in line}
        for path in sorted(paths - self.told):
            if name_of(path) in wanted:
                self.tell("library", path, digest=describe(path)["digest"])
        self.told |= paths
        origin = getattr(sys.modules.get(self.request["package"]), "__file__", None)
        if origin and origin not in self.told:
            self.tell("package", os.path.realpath(origin))
            self.told.add(origin)

    def pytest_collectstart(self, collector: Any) -> None:
        if collector.nodeid.endswith(".py"):
            self.tell("begin", collector.nodeid)

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            status = "fail" if report.failed else "skip"
            self.tell("result", report.nodeid, status=status, message=reason_of(report))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.verdict = ("skip", "it did not run")
        self.tell("begin", nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.verdict[0] == "fail":
            return
        if not report.passed:
            self.verdict = ("fail" if report.failed else "skip", reason_of(report))
        elif report.when == "call":
            self.verdict = ("pass", "")

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.tell_what_is_loaded()
        self.tell("result", nodeid, status=self.verdict[0], message=self.verdict[1] or None)


def show_only(device: int) -> None:
    """Test files name `npu:0`, so the chosen device has to become that one."""
    visible = [word for word in os.environ.get(VISIBLE, "").split(",") if word.strip()]
    if device > 0:
        os.environ[VISIBLE] = visible[device].strip() if visible else str(device)


def seed_generators(seed: int) -> None:
    """Test files seldom do, and two builds must meet the same inputs."""
    random.seed(seed)
    if importlib.util.find_spec("torch_npu"):
        torch = importlib.import_module("torch")
        importlib.import_module("torch_npu")
        torch.manual_seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def main() -> None:
    request = json.loads(sys.argv[1])
    witness = Witness(request, os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)
    witness.stream.write("\n")
    if not importlib.util.find_spec("pytest"):
        witness.tell("result", status="skip", message=f"{sys.executable} has no pytest")
        witness.tell("end")
        return
    show_only(request["device"])
    seed_generators(request["seed"])
    # Options of the project's own could stop at the first failure, or test in other processes.
    os.environ.pop("PYTEST_ADDOPTS", None)
    options = ["-q", "-o", "addopts=", "-p", "no:cacheprovider", "--rootdir", os.getcwd(),
               "--continue-on-collection-errors"]
    files = [os.path.join(".", file) for file in request["files"]]
    code = int(importlib.import_module("pytest").main(options + files, plugins=[witness]))
    witness.tell("end", message=None if code in PYTEST_DID_ITS_JOB else f"exited with {code}")


if __name__ == "__main__":
    main()
