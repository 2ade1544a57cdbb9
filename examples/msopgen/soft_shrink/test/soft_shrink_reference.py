"""What soft_shrink should compute. It takes the OpDef's inputs, then its attributes."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array, limit: float) -> Array:
    y: Array = x - np.clip(x, -limit, limit)
    return y
