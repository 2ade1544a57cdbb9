# shellcheck shell=bash
# Environments for the survey to find. Their torch only answers the survey's questions, since an
# import of the real one takes over a second.

# machine_packages FOLDER TORCH_NPU_VERSION: each import adds a line to FOLDER/imports.
machine_packages() {
    mkdir -p "$1"/{torch,torch_npu}
    echo '__version__ = "2.6.0+cpu"' >"$1/torch/__init__.py"
    cat >"$1/torch_npu/__init__.py" <<END
import os, types, torch
__version__ = "$2"
open(os.path.join(__path__[0], "..", "imports"), "a").write("import\n")
visible = os.environ.get("ASCEND_RT_VISIBLE_DEVICES", "0,1")
torch.npu = types.SimpleNamespace(device_count=lambda: len(visible.split(",")) if visible else 0,
                                  get_device_name=lambda device: "Ascend910B1")
END
}

# machine_conda PREFIX TORCH_NPU_VERSION
machine_conda() {
    mkdir -p "$1"/{bin,conda-meta,etc/conda/activate.d}
    ln -sf /usr/bin/python3 "$1/bin/python"
    printf 'export PYTHONPATH=%q\n' "$1/packages" >"$1/etc/conda/activate.d/packages.sh"
    machine_packages "$1/packages" "$2"
}

# machine_container NAME TORCH_NPU_VERSION: for bin/docker, in $STANDIN_CONTAINERS.
machine_container() {
    machine_packages "$STANDIN_CONTAINERS/$1" "$2"
    printf 'PYTHONPATH=%q\n' "$STANDIN_CONTAINERS/$1" >"$STANDIN_CONTAINERS/$1.env"
}
