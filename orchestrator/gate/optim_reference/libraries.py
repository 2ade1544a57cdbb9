"""torch and NumPy, with the functions that Model files use and Debian 12's torch 1.13 lacks."""

from __future__ import annotations

import importlib
from typing import Any

# Untyped, so that type checks come out the same whether or not they are installed.
torch: Any = importlib.import_module("torch")
numpy: Any = importlib.import_module("numpy")
TorchFunctionMode: Any = torch.overrides.TorchFunctionMode


def scaled_dot_product_attention(query: Any, key: Any, value: Any, attn_mask: Any = None,
                                 dropout_p: float = 0.0, is_causal: bool = False,
                                 scale: float | None = None, enable_gqa: bool = False) -> Any:
    if enable_gqa:
        key, value = (each.repeat_interleave(query.size(-3) // each.size(-3), -3)
                      for each in (key, value))
    scores = query @ key.transpose(-2, -1) * (query.size(-1) ** -0.5 if scale is None else scale)
    if is_causal:
        attn_mask = torch.ones(scores.shape[-2:], dtype=torch.bool, device=scores.device).tril()
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        scores = scores.masked_fill(~attn_mask, -torch.inf)
    elif attn_mask is not None:
        scores = scores + attn_mask
    return torch.nn.functional.dropout(scores.softmax(-1), dropout_p) @ value


def rms_norm(x: Any, normalized_shape: Any, weight: Any = None, eps: float | None = None) -> Any:
    squares = x.square().mean(tuple(range(-len(normalized_shape), 0)), keepdim=True)
    scaled = x * (squares + (torch.finfo(torch.float32).eps if eps is None else eps)).rsqrt()
    return scaled if weight is None else scaled * weight


for function in (scaled_dot_product_attention, rms_norm):
    if not hasattr(torch.nn.functional, function.__name__):
        setattr(torch.nn.functional, function.__name__, function)
