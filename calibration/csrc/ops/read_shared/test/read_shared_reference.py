"""What read_shared should compute."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array, *_tiling: int) -> Array:
    return x[0, :1]
