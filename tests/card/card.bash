# shellcheck shell=bash
# Sets up the stand-in card, in a bats test or a shell. $OPTIM names the built program.
# README.md, beside this file, lists the settings.

STANDIN_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# card_setup FOLDER [CANN_VERSION]: a machine with a card, whose home is FOLDER/home. CANN is in
# ~/Ascend, in the layout of its version, and is not sourced: $CARD_SET_ENV is its script.
card_setup() {
    export CARD=$1 HOME=$1/home STANDIN_STATE=$1/state
    # What the simulator has answered. The tests of one file share it.
    STANDIN_CALLS=${BATS_FILE_TMPDIR:-$STANDIN_STATE}/calls
    export OPTIM_CACHE_DIR=${OPTIM_CACHE_DIR:-$CARD/cache}
    mkdir -p "$HOME" "$STANDIN_STATE"
    : >"$STANDIN_STATE/settings"
    : >"$STANDIN_STATE/log"
    card_torch_npu "$CARD/site-packages"
    card_cann "$HOME/Ascend" "${2:-8.1.RC1}"
    unset "${!ASCEND_@}"
    export STANDIN_SOC=Ascend910B4 STANDIN_NPUS=0 # for npu-smi
    export PATH=$STANDIN_SOURCE/bin:/usr/bin:$PATH PYTHONPATH=$CARD/site-packages
}

# card_torch_npu SITE_PACKAGES: installs torch_npu there.
card_torch_npu() {
    local version
    version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$STANDIN_SOURCE/torch_npu/version.py")
    mkdir -p "$1/torch_npu-$version.dist-info"
    cp -r "$STANDIN_SOURCE/torch_npu" "$1/"
    printf 'Metadata-Version: 2.1\nName: torch-npu\nVersion: %s\n' "$version" \
        >"$1/torch_npu-$version.dist-info/METADATA"
}

# card_cann BASE VERSION: installs CANN there, and sets $CARD_CANN (its home) and $CARD_SET_ENV.
card_cann() {
    case $2 in
    8.[0-3]*)
        mkdir -p "$1/ascend-toolkit/$2"
        ln -sfn "$2" "$1/ascend-toolkit/latest"
        export CARD_CANN=$1/ascend-toolkit/latest CARD_SET_ENV=$1/ascend-toolkit/set_env.sh
        ;;
    *)
        mkdir -p "$1/cann-$2"
        ln -sfn "cann-$2" "$1/cann"
        export CARD_CANN=$1/cann-$2 CARD_SET_ENV=$1/cann-$2/set_env.sh
        ;;
    esac
    mkdir -p "$CARD_CANN"/{bin,lib64,opp,python/site-packages,"$(uname -m)-linux"}
    printf 'package_name=Ascend-cann-toolkit\nversion=%s\ninnerversion=V100R001C00B000\n' "$2" \
        >"$CARD_CANN/$(uname -m)-linux/ascend_toolkit_install.info"
    : >"$CARD_CANN/lib64/libhccl.so"
    printf '#!/bin/sh\n' >"$CARD_CANN/bin/msprof"
    chmod +x "$CARD_CANN/bin/msprof"
    card_set_env >"$CARD_SET_ENV"
}

# Like the real script, this one reads variables that may be unset. It also carries the stand-in's
# own variables to the far side of ssh or of a container.
# shellcheck disable=SC2016
card_set_env() {
    local build
    build=$(dirname "$OPTIM")
    printf 'export %s=%q\n' ASCEND_HOME_PATH "$CARD_CANN" ASCEND_TOOLKIT_HOME "$CARD_CANN" \
        ASCEND_AICPU_PATH "$CARD_CANN" ASCEND_OPP_PATH "$CARD_CANN/opp" \
        TOOLCHAIN_HOME "$CARD_CANN/toolkit" STANDIN_SOURCE "$STANDIN_SOURCE" \
        STANDIN_STATE "$STANDIN_STATE" STANDIN_COMPILE "$build/tests/standin-compile" \
        STANDIN_RUNNER "$build/libexec/optim/optim-runner" OPTIM_CACHE_DIR "$OPTIM_CACHE_DIR" \
        STANDIN_CALLS "$STANDIN_CALLS"
    echo 'export OMP_NUM_THREADS=1' # threads that spin would cost more than the tests
    echo 'export PATH=$ASCEND_HOME_PATH/bin:$PATH'
    echo 'export LD_LIBRARY_PATH=$ASCEND_HOME_PATH/lib64:$LD_LIBRARY_PATH'
    echo 'export PYTHONPATH=$ASCEND_HOME_PATH/python/site-packages:$PYTHONPATH'
}

# card_project FOLDER: gives a project that has csrc/ its build.sh and its Python package.
card_project() {
    cp -r "$STANDIN_SOURCE/project/." "$1/"
}

# card_set [SETTING...]: replaces the card's settings.
card_set() {
    echo "$*" >"$STANDIN_STATE/settings"
}

# card_mark FILE SETTING...: settings for every build of the operator that has this source file.
card_mark() {
    echo "// standin: ${*:2}" >>"$1"
}

# card_events EVENT: the log's lines for it, as "PID DETAIL...".
card_events() {
    sed -n "s/^$1 //p" "$STANDIN_STATE/log"
}
