"""What CMake, op_build and the kernel compiler do for a msopgen project, in its root."""
import hashlib
import json
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import tarfile
import types
from pathlib import Path

settings = types.SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[1] / "torch_npu/_settings.py")))
ROOT = Path.cwd()
OUT = ROOT / "build_out"
SPOILT = os.environ.get("STANDIN_PACKAGE")
ATTRIBUTE_TYPES = {"Int": "int64_t ", "Float": "double ", "Bool": "bool ", "String": "char *",
                   "ListInt": "const aclIntArray *", "ListFloat": "const aclFloatArray *",
                   "ListBool": "const aclBoolArray *"}
ARRAY_TYPES = {"DT_FLOAT": "aclFloatArray", "DT_BOOL": "aclBoolArray"}
PRELUDE = """#include <stdbool.h>
#include <stdint.h>
typedef int32_t aclnnStatus;
typedef void *aclrtStream, aclOpExecutor, aclTensor, aclTensorList, aclScalar, aclScalarList,
    aclIntArray, aclFloatArray, aclBoolArray;
int standin_call(const char *function, const char *type, const void *parameters);
"""
RUN_HEAD = "void *workspace, uint64_t workspaceSize, aclOpExecutor *executor, aclrtStream stream"


def port_type(declaration, is_written):
    if ".ValueDepend" in declaration:
        return f"const {ARRAY_TYPES.get(re.search('DT_[A-Z]+', declaration)[0], 'aclIntArray')} *"
    scalar = re.search(r"\.(Scalar(List)?)\(", declaration)
    kind = scalar[1] if scalar else "TensorList" if "DYNAMIC" in declaration else "Tensor"
    return f"{'' if is_written else 'const '}acl{kind} *"


def read_parameters(code):
    """Those of the first phase but its last two, as (role, name, C type)."""
    inputs, attributes, outputs = (dict(re.findall(rf'[>;{{}}]\s*{method}\("(\w+)"\)([^;]*)', code))
                                   for method in ("Input", "Attr", "Output"))
    computes_shape = "OutputShapeDependOnCompute" in code
    return ([("in_place" if name in outputs else "input", name,
              port_type(text, name in outputs or computes_shape)) for name, text in inputs.items()]
            + [("attribute", name, ATTRIBUTE_TYPES[re.findall(r"\.(\w+)\(", text)[-1]])
               for name, text in attributes.items()]
            + [("output", name, port_type(text, computes_shape)) for name, text in outputs.items()
               if name not in inputs]), list(outputs)


def interface(op_type, parameters):
    """The header, and the bodies of the two functions by their heads."""
    names = [re.sub("_(.)", lambda m: m[1].upper(), name)
             + {"in_place": "Ref", "output": "Out"}.get(role, "") for role, name, _ in parameters]
    listed = "".join(f"    {c_type}{name},\n" for (_, _, c_type), name in zip(parameters, names))
    phases = {
        f"aclnnStatus aclnn{op_type}GetWorkspaceSize(\n{listed}    uint64_t *workspaceSize,\n"
        "    aclOpExecutor **executor)": ("plan", names + ["workspaceSize", "executor"]),
        f"aclnnStatus aclnn{op_type}({RUN_HEAD})":
            ("run", ["workspace", "workspaceSize", "executor", "stream"])}
    header = f"/* function: aclnn{op_type}GetWorkspaceSize(x, out)\n */\n" + "".join(
        f'__attribute__((visibility("default")))\n{head};\n' for head in phases)
    return header, phases


def link(library, op_type, phases, *options):
    source = PRELUDE + "".join(
        f'{head} {{ return standin_call("{function}", "{op_type}", '
        f'(const void *[]){{{", ".join("&" + name for name in names)}}}); }}\n'
        for head, (function, names) in phases.items())
    library.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library, "-Wl,--no-as-needed",
                    *options, "-lnnopbase"], check=True, input=source.encode())


def compile_kernel(files):
    """Returns a copy of the sources that outlasts the project. The compiler, too, works on one."""
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if "compile_error" in line or line.startswith("#error"):
                copy = OUT / "op_kernel/binary/dynamic" / path.name
                sys.exit(f"{copy}:{number}:5: error: use of undeclared identifier 'tile'")
    digest = hashlib.sha1("".join(files.values()).encode()).hexdigest()
    kept = Path(settings.path("sources"), digest)
    for side in ("op_host", "op_kernel"):
        shutil.copytree(ROOT / side, kept / side, dirs_exist_ok=True)
    return str(kept)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def main():
    preset = json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"][0]
    variables = {name: each["value"] for name, each in preset["cacheVariables"].items()}
    unit, cann = variables["ASCEND_COMPUTE_UNIT"], Path(variables["ASCEND_CANN_PACKAGE_PATH"])
    settings.note("build", unit, ROOT)
    if not (cann / "lib64").is_dir():
        sys.exit("CMake Error at cmake/func.cmake:29 (message): opbuild run failed!")
    files = {path: path.read_text(errors="replace") for path in sorted(ROOT.glob("op_*/**/*"))
             if path.is_file()}
    text = "\n".join(files.values())
    code = re.sub(r"//.*", "", text)
    op_type = re.search(r"class (\w+)\s*:\s*public (ops::)?OpDef", code)[1]
    parameters, outputs = read_parameters(code)
    kernel = {"sources": compile_kernel(files), "parameters": parameters,
              "outputs": outputs, "markers": " ".join(settings.MARKER.findall(text))}

    vendor = OUT / "packages/vendors" / variables["vendor_name"]
    tbe = vendor / "op_impl/ai_core/tbe"
    header, phases = interface(op_type, parameters)
    write(vendor / f"op_api/include/aclnn_{op_type.lower()}.h", header)
    write(tbe / f"op_tiling/lib/linux/{platform.machine()}/libcust_opmaster_rt2.0.so", code)
    (tbe / "op_tiling/liboptiling.so").symlink_to(
        f"lib/linux/{platform.machine()}/libcust_opmaster_rt2.0.so")
    if variables["ENABLE_BINARY_PACKAGE"] == "True" and f'"{unit}"' in code and (
            SPOILT != "no_kernel"):
        write(tbe / f"kernel/{unit}/{op_type.lower()}/{op_type}_0123abcd.o", json.dumps(kernel))
    builtin = cann / "lib64/libopapi.so"
    if not builtin.exists():
        link(builtin, op_type, {head: ("builtin", names) for head, (_, names) in phases.items()},
             f"-L{cann}/lib64")
    link(vendor / "op_api/lib/libcust_opapi.so", op_type,
         {} if SPOILT == "no_interface" else phases, f"-L{cann}/lib64", "-lopapi")

    installer = OUT / f"custom_opp_debian_{platform.machine()}.run"
    shutil.copy(ROOT / "scripts/install.sh", installer)
    with open(installer, "ab") as file, tarfile.open(fileobj=file, mode="w|") as archive:
        archive.add(OUT / "packages", "packages")


main()
