"""Packs the library that CMake has put into the package."""

import setuptools

setuptools.setup(
    name="optim-calibration",
    version="1",
    packages=["optim_calibration"],
    package_data={"optim_calibration": ["*.so"]},
)
