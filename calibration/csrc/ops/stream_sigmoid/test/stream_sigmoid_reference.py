"""What stream_sigmoid should compute."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array) -> Array:
    y: Array = np.exp(-np.logaddexp(0, -x))
    return y
