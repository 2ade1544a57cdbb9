#!/usr/bin/env bats
# The project's own build, install and tests: what is measured is what was built.
# shellcheck disable=SC2154
load on_card

TESTS_FILE=csrc/ops/blend/test/test_blend.py

# Leaves a wheel of the working tree in output/, as the user's own build would.
# shellcheck disable=SC1090
build_by_hand() {
    cp -r . "$CARD/by-hand"
    (cd "$CARD/by-hand" && source "$CARD_SET_ENV" && bash build.sh Ascend910B4 >log)
    cp -r "$CARD/by-hand/output" .
}

# write_tests LINE: a pytest file that begins its test with LINE. It uses a size of its own.
write_tests() {
    cat >"$TESTS_FILE" <<END
import ascend_kernel
import pytest
import torch


def test_odd_size():
    $1
    x = torch.randn(6007)
    assert torch.allclose(torch.ops.npu.blend(x.npu(), x.npu()).cpu(), 1.5 * x)
END
    commit
}

@test "a build that exits 0 without a wheel fails, though an old wheel is in output/" {
    rare
    build_by_hand
    commit
    try_on_card 1 no_wheel
    reverted_for build
}

@test "a pip that exits 0 but leaves the old library stops the run" {
    rare
    build_by_hand
    mkdir "$CARD/site-packages/pip"
    touch "$CARD/site-packages/pip/__init__.py"
    cat >"$CARD/site-packages/pip/__main__.py" <<END
import glob, sys, zipfile
zipfile.ZipFile(*glob.glob("$CARD/by-hand/output/*.whl")).extractall(sys.argv[sys.argv.index("--target") + 1])
END
    edit "$KERNEL" "$FASTER"
    on_card 3 bench blend --json
    json '.error.message | contains("libascend_kernel.so")'
    assert_equal "$(times_seen profile)" 0
}

@test "a copy of the package that the user has installed is not measured in the source's place" {
    rare
    build_by_hand
    python3 -m zipfile -e output/*.whl "$CARD/site-packages"
    card_mark "$KERNEL" slower=2
    bench_takes 2
}

@test "the vendor's compiler's error is shown at the user's file and line" {
    full
    card_mark "$KERNEL" compile_error
    on_card 2 verify blend --json
    json ".error | .file == \"$KERNEL\" and .line == $(line_of "$KERNEL" compile_error)"
}

@test "a library that lacks the operator is a bad build, and the error names the operator" {
    rare
    card_set unregistered
    on_card 2 bench blend --json
    json '.error.message | contains("blend")'
}

@test "a change that fails the project's own pytest file is reverted" {
    full
    write_tests pass
    # Not in the marker, since optim makes cases around the numbers that a change brings.
    card_set having=slower wrong only=6007
    try_on_card 1 slower=0.5
    reverted_for precision
    log_says test_odd_size
}

@test "a test that the project's pytest file skips is no pass" {
    rare
    write_tests 'pytest.skip("no NPU")'
    run --separate-stderr "$OPTIM" verify blend --yes
    assert_output --partial '0 passed, 0 failed, 1 skipped'
}
