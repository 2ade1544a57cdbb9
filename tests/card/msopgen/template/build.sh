#!/bin/bash
# The stand-in for a msopgen project's build: bash build.sh [CMAKE_TARGET].
mkdir -p build_out
rm -rf build_out/*
if [[ ${1:-package} != package ]]; then
    echo "gmake: *** No rule to make target '$1'.  Stop." >&2
else
    python3 -S "$STANDIN_SOURCE/msopgen/make_package.py"
fi
echo "-- Build files have been written to: $PWD/build_out"
