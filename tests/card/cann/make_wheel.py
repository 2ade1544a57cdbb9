"""make_wheel.py SOC: what cmake and setup.py do for an ascend-kernel project, in its root."""
import base64
import configparser
import hashlib
import json
import os
import platform
import runpy
import shutil
import subprocess
import sys
import types
import zipfile
from pathlib import Path

settings = types.SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[1] / "torch_npu/_settings.py")))
ROOT = Path.cwd()
CARD_MACRO = "STANDIN_CARD"


def sources(folder):
    return {path: path.read_text(errors="replace") for path in sorted(folder.glob("op_*/**/*"))
            if path.is_file()}


def code_digest():
    """The same for builds that differ only in markers, which therefore share their answers."""
    texts = [path.read_text(errors="replace") for path in sorted(ROOT.glob("csrc/**/*"))
             if path.is_file() and "test" not in path.relative_to(ROOT).parts]
    code = "".join(settings.MARKER.sub("", text).rstrip() for text in texts)
    return hashlib.sha1(code.encode()).hexdigest()


def compile_operator(folder):
    """Its entry in the manifest; None if it is to be left out."""
    files = sources(folder)
    text = "\n".join(files.values())
    markers = " ".join(settings.MARKER.findall(text))
    asked = {**settings.card(), **settings.parse(markers)}
    if asked["compile_error"]:
        path, line = next(((path, number) for path in files
                           for number, line in enumerate(files[path].split("\n"), 1)
                           if "compile_error" in line), (next(iter(files)), 1))
        sys.exit(f"{path}:{line}:5: error: cast between floating and unsigned integer variable is "
                 "not allowed in aicore function\ngmake: *** [Makefile:136: all] Error 2")
    if asked["no_wheel"]:
        sys.exit(0)
    # Without the macro, the simulator's own build of the same source serves from the cache.
    compiled = subprocess.run([os.environ["STANDIN_COMPILE"], ROOT, folder,
                               *[CARD_MACRO] * (CARD_MACRO in text)], stdout=subprocess.PIPE)
    if compiled.returncode:
        sys.exit("gmake: *** [Makefile:136: all] Error 2")
    entry = {**json.loads(compiled.stdout), "source": text, "markers": markers,
             "code": code_digest()}
    return None if asked["unregistered"] else entry


def link(manifest, library):
    library.parent.mkdir(exist_ok=True)
    source = f"const char standin_manifest[] = {json.dumps(json.dumps(manifest))};"
    subprocess.run(["cc", "-shared", "-nostdlib", "-x", "c", "-", "-o", library], check=True,
                   input=source.encode())


def pack(package, version):
    python = "cp{}{}".format(*sys.version_info)
    tag = f"{python}-{python}-linux_{platform.machine()}"
    info = f"{package.name}-{version}.dist-info"
    files = {str(path.relative_to(package.parent)): path.read_bytes()
             for path in sorted(package.rglob("*")) if path.suffix in (".py", ".so")}
    files[f"{info}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: {package.name}\nVersion: {version}\n".encode())
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = ""
    with zipfile.ZipFile(ROOT / f"output/{package.name}-{version}-{tag}.whl", "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record += f"{name},sha256={digest.decode()},{len(content)}\n"
        wheel.writestr(f"{info}/RECORD", f"{record}{info}/RECORD,,\n")


def main(soc):
    settings.note("build", soc, ROOT)
    folders = [path.parent for path in sorted(ROOT.glob("csrc/**/op_kernel"))]
    operators = list(filter(None, map(compile_operator, folders)))
    text = "".join(text for folder in folders for text in sources(folder).values())
    package = next(ROOT.glob("python/*/*/__init__.py")).parent
    link({"soc": soc, "operators": operators, "sources": hashlib.sha1(text.encode()).hexdigest()},
         package / f"lib/lib{package.name}.so")
    config = configparser.ConfigParser()
    config.read(shutil.copy(ROOT / "config.ini", package))
    pack(package, ".".join(str(int(part)) for part in config["global"]["version"].split(".")))


main(sys.argv[1])
