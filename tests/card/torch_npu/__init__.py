"""A stand-in for torch_npu on CPU torch. Public names are the vendor's; the modules whose names
begin with an underscore are the card behind them. tests/card/README.md lists its settings."""
import os

import torch

from . import _settings
from .version import __version__  # noqa: F401


def _require_cann():
    """The real extension links against CANN's libraries, which only set_env.sh makes known."""
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    if not any(os.path.exists(os.path.join(folder, "libhccl.so")) for folder in folders if folder):
        raise ImportError(
            "libhccl.so: cannot open shared object file: No such file or directory. Please check "
            "that the cann package is installed. Please run 'source set_env.sh' in the CANN "
            "installation path.")


_require_cann()

from . import _operators, _tensors, npu, profiler  # noqa: E402, F401

torch.npu = npu
_tensors.install()
_operators.install()
if _settings.card()["no_graph"]:
    del npu.NPUGraph, npu.graph
