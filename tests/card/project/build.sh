#!/bin/bash
# The stand-in for an ascend-kernel project's build: bash build.sh [-d] [-a kernels] [SOC_VERSION].
# Like the real one it ignores $SOC_VERSION, defaults to an A3 chip and never empties output/.
set -e

while getopts ":a:d" option; do
    case $option:${OPTARG:-} in
    a:kernels | d:) ;;
    *) echo "Error: unknown flag or value" >&2 && exit 1 ;;
    esac
done
shift $((OPTIND - 1))
SOC_VERSION=${1:-Ascend910_9382}

case $PWD in
*[[:space:]]*) echo "CMake Error: the source directory does not exist" >&2 && exit 1 ;;
esac
printf '\e[1;32mASCEND_HOME_PATH: %s\e[0m\n' "${ASCEND_HOME_PATH:?no CANN}"
rm -rf build
mkdir -p build output
python3 -S "$STANDIN_SOURCE/cann/make_wheel.py" "$SOC_VERSION"
