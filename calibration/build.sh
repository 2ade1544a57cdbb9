#!/bin/bash
# build.sh SOC: builds the operators for a card, and leaves their wheel in output/.
# CANN's set_env.sh must have been sourced, and python3 must have torch, torch_npu and wheel.
set -euo pipefail

soc=${1:?"name the chip, as in: bash build.sh Ascend910B1"}
cd "$(dirname "$0")"
rm -rf build output
cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DSOC_VERSION="$soc"
cmake --build build --parallel "$(nproc)"
cd build/package
python3 setup.py bdist_wheel --dist-dir ../../output
