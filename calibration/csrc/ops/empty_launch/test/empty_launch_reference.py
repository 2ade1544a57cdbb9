"""What empty_launch should compute."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]


def reference(x: Array, _cores: int) -> Array:
    return x[0, :0]
