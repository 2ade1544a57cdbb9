"""Registers the project's operators as torch.ops.npu.<name>."""
import os

import torch
import torch_npu  # noqa: F401

torch.ops.load_library(os.path.join(os.path.dirname(__file__), "lib", "libascend_kernel.so"))
