"""What bank_add should compute."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array, y: Array, _x_at: int, y_at: int, z_at: int, x_block_stride: int,
              x_repeat_stride: int, turns: int) -> Array:
    blocks = np.arange(64)[:, None] * x_repeat_stride + np.arange(8) * x_block_stride
    addend = x.reshape(-1, 8)[blocks].reshape(y.shape)
    z: Array = y + addend * (turns if z_at == y_at else 1)
    return z
