"""Importing this registers the calibration operators as torch.ops.npu.<name>."""

from pathlib import Path

import torch
import torch_npu  # noqa: F401 (the library needs its symbols)

torch.ops.load_library(str(Path(__file__).with_name("liboperators.so")))
