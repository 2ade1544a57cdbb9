"""What tiled_add should compute."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array, y: Array, *_tiling: int) -> Array:
    z: Array = x + y
    return z
