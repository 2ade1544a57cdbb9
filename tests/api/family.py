"""Runs snippets of kernel source in the simulator, and holds them to what NumPy says.

    cases = Family()
    x, y = random(half, 200), random(half, 200)
    cases.check("Add rounds to nearest", "Add(z, x, y, n);", x=x, y=y, z=Out(x + y), n=200)
    cases.fault("an operand starts on a block", "Abs(x, x[1], 8);", "misaligned", x=x)
    cases.refuse("A2 cannot add bytes", "Add(x, x, x, 32);", "takes only", x=random(np.int8, 32))
    cases.main()

Each keyword becomes a variable of the snippet, which stands inside `using namespace AscendC`:

    an array, Out, Scratch   a LocalTensor in a TBuf of its own, rounded up to whole blocks
    Global(one of those)     a GlobalTensor; four at most
    a number                 an int32_t, float or bool; a NumPy scalar keeps its type
    a dtype                  a name for that type

`blocks=n` launches n cores; local tensors are then checked on the first. There is a TPipe `pipe`,
unless the snippet declares its own. A family is one build and one runner process, in which cases
with the same snippet and types share their code: vary numbers, not text. Only `refuse` takes a
build for each case, so give most of those `slow=True`, which leaves a case to OPTIM_TEST_FULL.

Run a file with /usr/bin/python3, perhaps with words that the chosen cases' names contain.
$OPTIM_API_CALLS is the program built from rig/calls.c, by default that of the folder `build`.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from operands import BLOCK, FILLER, Out, as_tensor, cpp_type

RIG = Path(__file__).resolve().parent / "rig"
CALLS = os.environ.get("OPTIM_API_CALLS", RIG.parents[2] / "build/tests/api-calls")
FULL = bool(os.environ.get("OPTIM_TEST_FULL"))
SOURCES = [("op_kernel", "rig.h"), ("op_host", "host.cpp"),
           ("op_host", "../../fixtures/driver/include/fixture.h")]
GLOBALS = 4
BAD_INPUT, UNSUPPORTED = 2, 4

ENTRY = """
extern "C" __global__ __aicore__ void family(GM_ADDR words, GM_ADDR before, GM_ADDR after,
                                             GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR d,
                                             int64_t number)
{
    GM_ADDR globals[] = {a, b, c, d};
    Rig rig(words, before, after, globals);
    static void (*const snippets[])(Rig &) = {%s};
    snippets[number](rig);
}
"""

np.seterr(all="ignore")  # overflow and NaN are among the things that are stated


def padded(data, size):
    return data.ljust(size, bytes([FILLER]))


def whole_blocks(size):
    return max(1, -(-size // BLOCK)) * BLOCK


def tensor_argument(name, path, data):
    if data is not None:
        path.write_bytes(data)
    tensor = {"dtype": "uint8", "shape": [path.stat().st_size], "path": str(path)}
    return {"name": name, "kind": "tensor", "writable": name != "before", "tensors": [tensor]}


class Case:
    """A snippet with its operands. `judge(case, outcome)` returns a complaint or None."""

    def __init__(self, name, code, judge, blocks=1, **operands):
        self.name, self.code, self.judge, self.blocks = name, code.strip("\n"), judge, blocks
        self.declarations, self.table, self.tensors = [], b"", {}
        self.first_line = 0
        for variable, operand in operands.items():
            self._declare(variable, operand)

    def _declare(self, name, operand):
        if isinstance(operand, (type, np.dtype)):
            self.declarations.append(f"using {name} = {cpp_type(operand)};")
            return
        if isinstance(operand, (np.ndarray, Out)):
            tensor = self.tensors[name] = as_tensor(operand)
            maker, dtype = "Global" if tensor.is_global else "Local", tensor.before.dtype
            word = np.uint64(tensor.before.size if tensor.is_global
                             else whole_blocks(tensor.before.nbytes))
        else:
            plain = {int: np.int32, float: np.float32, bool: np.bool_}.get(type(operand))
            word = plain(operand) if plain else operand
            maker, dtype = "Number", word.dtype
        self.table += word.tobytes().ljust(8, b"\0")
        self.declarations.append(f"auto {name} = rig.{maker}<{cpp_type(dtype)}>();")

    def source(self):
        """Of the function's body. The snippet starts on its second line."""
        pipe = "" if re.search(r"\bTPipe \w", self.code) else "TPipe pipe; "
        return f"{pipe}{' '.join(self.declarations)} {{\n{self.code}\n}} rig.Save();"

    def _tensors_in(self, gm):
        return [(name, tensor) for name, tensor in self.tensors.items() if tensor.is_global == gm]

    def call(self, number, stem):
        image = b"".join(
            padded(tensor.before.tobytes(), whole_blocks(tensor.before.nbytes))
            for _, tensor in self._tensors_in(gm=False))
        arguments = [{"name": "number", "kind": "int", "integers": [number]},
                     {"name": "blocks", "kind": "int", "integers": [self.blocks]},
                     {"name": "table", "kind": "int_list", "integers": list(self.table)},
                     tensor_argument("before", stem, image), tensor_argument("after", stem, None)]
        in_gm = [tensor.before.tobytes() for _, tensor in self._tensors_in(gm=True)]
        arguments += [tensor_argument(f"gm{i}", stem.with_suffix(f".{i}"), data)
                      for i, data in enumerate(in_gm)]
        arguments += [{"name": f"gm{i}", "kind": "none"} for i in range(len(in_gm), GLOBALS)]
        return {"arguments": arguments}

    def mismatch(self, outcome):
        files = {result["name"]: Path(result["tensors"][0]["path"]).read_bytes()
                 for result in outcome["results"] if result["tensors"]}
        found, offset = {}, 0
        for name, tensor in self._tensors_in(gm=False):
            found[name] = files["after"][offset:offset + tensor.before.nbytes]
            offset += whole_blocks(tensor.before.nbytes)
        for i, (name, _) in enumerate(self._tensors_in(gm=True)):
            found[name] = files[f"gm{i}"]
        for name, tensor in self.tensors.items():
            if complaint := tensor.mismatch(np.frombuffer(found[name], tensor.before.dtype)):
                return f"{name}: {complaint}"
        return None

    def holds_line(self, line):
        """Whether it is the snippet's line that is marked `// here`, or any if none is."""
        lines = dict(enumerate(self.code.split("\n"), self.first_line))
        return line in lines and ("// here" in lines[line] or "// here" not in self.code)


def describe(outcome):
    faults = [f"line {fault['line']}: {fault['kind']} {fault['severity']}: {fault['message']}"
              for fault in outcome["faults"]]
    return "; ".join([outcome["status"], *filter(None, [outcome["message"]]), *faults])


class Family:
    """`preamble` is C++ for the top of the file: includes, and helpers of the snippets."""

    def __init__(self, preamble=""):
        self.preamble = f'#include "rig.h"\nusing namespace AscendC;\n{preamble}\n'
        self.cases, self.refusals = [], []

    def check(self, name, code, evidence=None, slow=False, **operands):
        """It runs without a fault and leaves the expected tensors. `evidence`, if given, is a
        function that must hold of the sites (base/evidence.h) of the snippet's own lines."""
        def judge(case, outcome):
            if outcome["status"] != "finished" or outcome["faults"]:
                return describe(outcome)
            sites = [site for site in outcome["evidence"]["sites"]
                     if site["file"].endswith("family.cpp") and case.holds_line(site["line"])]
            if evidence and not evidence(sites):
                return f"the evidence is {sites}"
            return case.mismatch(outcome)
        self._add(self.cases, slow, Case(name, code, judge, **operands))

    def fault(self, name, code, kind, words="", severity="error", slow=False, **operands):
        """It has such a fault, with `words` in the message, at its line marked `// here`. After a
        warning, the tensors are checked too."""
        def judge(case, outcome):
            if not any((fault["kind"], fault["severity"]) == (kind, severity)
                       and words in fault["message"] and case.holds_line(fault["line"])
                       for fault in outcome["faults"]):
                return f"no {kind} {severity} with '{words}' at its line: {describe(outcome)}"
            if severity == "error":
                return None
            if any(fault["severity"] == "error" for fault in outcome["faults"]):
                return describe(outcome)
            return case.mismatch(outcome)
        self._add(self.cases, slow, Case(name, code, judge, **operands))

    def unsupported(self, name, code, words, slow=False, **operands):
        """It builds, and is refused by name when it is reached."""
        def judge(_, outcome):
            refused = outcome["status"] == "unsupported" and words in outcome["message"]
            return None if refused else describe(outcome)
        self._add(self.cases, slow, Case(name, code, judge, **operands))

    def refuse(self, name, code, words, status=BAD_INPUT, slow=False, **operands):
        """It fails to build at its own line: as on the card, or else as UNSUPPORTED."""
        def judge(case, report):
            if report["status"] == status and words in report["message"] and case.holds_line(
                    report["line"]):
                return None
            return f"status {report['status']} at line {report['line']}: {report['message']}"
        self._add(self.refusals, slow, Case(name, code, judge, **operands))

    @staticmethod
    def _add(cases, slow, case):
        if (FULL or not slow) and all(word in case.name for word in sys.argv[1:]):
            cases.append(case)

    def _kernel(self, cases):
        """The source, and the number of each case's function."""
        text, known, numbers = self.preamble, {}, []
        for case in cases:
            body = case.source()
            if body not in known:
                known[body] = len(known), text.count("\n") + 2
                text += f"static void snippet{len(known) - 1}(Rig &rig) {{ {body} }}\n"
            number, case.first_line = known[body]
            numbers.append(number)
        return text + ENTRY % ", ".join(f"snippet{i}" for i in range(len(known))), numbers

    def _run(self, cases, folder):
        kernel, numbers = self._kernel(cases)
        for part, file in SOURCES:
            (folder / part).mkdir(parents=True, exist_ok=True)
            shutil.copy(RIG / file, folder / part)
        (folder / "op_kernel/family.cpp").write_text(kernel)
        calls = [case.call(number, folder / f"input{i}")
                 for i, (case, number) in enumerate(zip(cases, numbers))]
        (folder / "calls.json").write_text(json.dumps({"calls": calls}))
        subprocess.run([CALLS, folder], check=True)
        return json.loads((folder / "report.json").read_text())

    def _verdicts(self, folder):
        if self.cases:
            report = self._run(self.cases, folder / "cases")
            if report["status"]:
                lines = (folder / "cases/op_kernel/family.cpp").read_text().split("\n")
                sys.exit(f"{report['file']}:{report['line']}: {report['message']}\n"
                         f"{lines[report['line'] - 1]}")
            for case, outcome in zip(self.cases, report["outcomes"]):
                yield case, case.judge(case, outcome)
        for i, case in enumerate(self.refusals):
            yield case, case.judge(case, self._run([case], folder / f"refusal{i}"))

    def main(self):
        with tempfile.TemporaryDirectory() as folder:
            verdicts = list(self._verdicts(Path(folder)))
        failures = [(case, complaint) for case, complaint in verdicts if complaint]
        for case, complaint in failures:
            print(f"FAILED {case.name}: {complaint}")
        print(f"{len(verdicts) - len(failures)} of {len(verdicts)} cases passed")
        sys.exit(1 if failures or not verdicts else 0)
