"""What short_sum should compute."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array, _block_steps: int, _turns: int) -> Array:
    return np.array([x.sum()])
