# shellcheck shell=bash
# Adds to the stand-in card what a msopgen operator needs. msopgen/README.md describes it.

# card_msopgen: after card_setup, gives its CANN msopgen and the aclnn libraries.
card_msopgen() {
    local source=$STANDIN_SOURCE/msopgen
    mkdir -p "$CARD_CANN/python/site-packages/bin"
    cp "$source/msopgen" "$CARD_CANN/python/site-packages/bin/"
    cp "$source/standin_aclnn.py" "$CARD_CANN/python/site-packages/"
    cc -shared -fPIC "$source/nnopbase.c" -o "$CARD_CANN/lib64/libnnopbase.so"
    # One library stands for two.
    ln -sf libnnopbase.so "$CARD_CANN/lib64/libascendcl.so"
}

# card_msopgen_project FOLDER: gives an operator's folder the build files that msopgen writes.
card_msopgen_project() {
    cp -r "$STANDIN_SOURCE/msopgen/template/." "$1/"
}
