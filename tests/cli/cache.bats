#!/usr/bin/env bats
# Results are remembered, and never served for a question that differs.

load common

# ask EXIT_CODE ARGUMENT...: also leaves the number of results that were worked out in $missed.
ask() {
    TIMEOUT=${TIMEOUT:-$(fresh_timeout)}
    optim "$@" --json --verbose --timeout "$TIMEOUT"
    # shellcheck disable=SC2154
    missed=$(sed -n 's/^Cache: .* recalled, \([0-9]*\) worked out$/\1/p' <<<"$stderr")
}

hits() {
    ask "$@"
    assert_equal "$missed" 0
}

misses() {
    ask "$@"
    [ "$missed" -gt 0 ] || fail "all was recalled: $stderr"
}

# try_afresh ARGUMENT...: the verdict on ../change.diff, and the whole precision report.
try_afresh() {
    rm -rf .optim
    "$@" try "$OP" --patch ../change.diff
    verdict=$(jq -c '[.decision, .reason, .speedup]' <<<"$output")
    verdict+=$(jq -c . csrc/ops/blend/test/blend_precision_report.json)
}

save_patch() {
    git diff >../change.diff
    git checkout -q .
}

@test "a verdict is the same with an empty cache, a full one, a partial one and one job" {
    sampled 4
    edit "$KERNEL" "$FASTER"
    save_patch
    try_afresh misses 0
    first=$verdict
    try_afresh hits 0
    assert_equal "$verdict" "$first"
    TIMEOUT=$(fresh_timeout)
    misses 0 verify "$OP" --jobs 1
    try_afresh misses 0 --jobs 1
    assert_equal "$verdict" "$first"
}

@test "a wrong patch is found out when all that it is held against was recalled" {
    sampled 5
    rm "$REFERENCE"
    commit
    misses 0 verify "$OP"
    edit "$KERNEL" 's/Add(c, a, b/Sub(c, a, b/'
    save_patch
    try_afresh misses 1
    json '.reason == "precision"'
}

@test "the baseline's very bytes in another shape do not get the baseline's grade" {
    sampled 5
    edit "$HOST" 's/return z;/return z.view({-1});/'
    save_patch
    try_afresh misses 1
    json '.reason == "precision" and (tostring | contains("its shape is"))'
}

@test "another reference, helper, seed, case, chip or tolerance is another question" {
    sampled 4
    echo 'SIGN = 1' >"$(dirname "$REFERENCE")/helper.py"
    edit "$REFERENCE" '1i import helper
        s/x + weight/x + helper.SIGN * weight/'
    misses 0 bench "$OP"
    hits 0 bench "$OP"
    misses 0 bench "$OP" --seed 99
    misses 0 bench "$OP" --soc 910b4
    printf 'tolerance:\n  float16: 1.0e-9\n' >optim.yaml
    misses 0 bench "$OP"
    rm optim.yaml
    edit "$(dirname "$REFERENCE")/helper.py" 's/1/-1/'
    misses 1 bench "$OP"
    edit "$REFERENCE" 's/x + helper/x - helper/'
    misses 0 bench "$OP"
    edit "$CASES" 's/\[8,1024\]/[8,512]/g'
    misses 0 bench "$OP"
}

@test "an edited header is another question" {
    sampled 5
    echo '#define COMBINE Add' >csrc/ops/blend/op_kernel/combine.h
    edit "$KERNEL" '2a #include "combine.h"
        s/Add(c, a, b/COMBINE(c, a, b/'
    misses 0 bench "$OP"
    hits 0 bench "$OP"
    edit csrc/ops/blend/op_kernel/combine.h 's/Add/Sub/'
    misses 1 bench "$OP"
}

@test "an edited chip file is another question" {
    sampled 5
    cp "$TESTS/../simulator/chips/ascend910b1.yaml" chip.yaml
    misses 0 bench "$OP" --soc ./chip.yaml
    hits 0 bench "$OP" --soc ./chip.yaml
    before=$(jq .cases[2].latency_us <<<"$output")
    edit chip.yaml 's/^clock_mhz: [0-9]*/clock_mhz: 900/'
    misses 0 bench "$OP" --soc ./chip.yaml
    json ".cases[2].latency_us > $before"
}

@test "a chip file that is edited during a run ends it" {
    sampled 5
    cp "$TESTS/../simulator/chips/ascend910b1.yaml" chip.yaml
    sed 's/^clock_mhz: [0-9]*/clock_mhz: 900/' chip.yaml >slow.yaml
    echo "import shutil; shutil.copy('$PWD/slow.yaml', '$PWD/chip.yaml')" >>"$REFERENCE"
    ask 3 bench "$OP" --soc ./chip.yaml
    assert_regex "$output$stderr" 'chip.yaml changed while optim was using it'
}

@test "a reference that reads a file is asked every time" {
    sampled 5
    echo 1 >../sign.txt
    edit "$REFERENCE" "1i import numpy
        s|x + weight|x + numpy.loadtxt('$BATS_TEST_TMPDIR/sign.txt') * weight|"
    misses 0 bench "$OP"
    echo -1 >../sign.txt
    misses 1 bench "$OP"
}

@test "a reference that may answer otherwise the next time is asked every time" {
    sampled 5
    for doubt in 'numpy.random.random() * 0' 'len(calls.append(0) or calls) * 1e-9' \
        '__import__("time").time() * 0'; do
        printf '%s\n' 'import numpy' 'calls = []' 'def reference(x, y, weight):' \
            "    return x + weight * y + $doubt" >"$REFERENCE"
        misses 0 bench "$OP"
        misses 0 bench "$OP"
    done
}

@test "an operator that looks at the world is called every time" {
    sampled 5
    edit "$HOST" '1i #include <cstdlib>
        s/float factor = weight/float factor = std::getenv("SPOIL") ? 7 : weight/'
    misses 0 bench "$OP"
    SPOIL=1 misses 1 bench "$OP"
}

@test "a crash is not remembered" {
    sampled 5
    edit "$HOST" 's/float factor = weight/float factor = *(volatile float *)8/'
    misses 1 bench "$OP"
    misses 1 bench "$OP"
}

@test "a Model's answers are remembered too" {
    sampled 20
    cp -r "$TESTS/fixtures/cases/project" ..
    cd ../project
    cp "$TESTS/fixtures/cases/model.py" test/project_reference.py
    misses 0 bench project
    hits 0 bench project
}

@test "two runs share an empty cache, a damaged one is mended, and a lost one is not missed" {
    sampled 20
    export OPTIM_CACHE_DIR=$BATS_TEST_TMPDIR/cache
    TIMEOUT=$(fresh_timeout)
    "$OPTIM" bench "$OP" --json --timeout "$TIMEOUT" >../other.json &
    ask 0 bench "$OP"
    wait $!
    assert_output "$(cat ../other.json)"
    truncate -s -1 "$OPTIM_CACHE_DIR"/notes-1/*
    misses 0 bench "$OP"
    hits 0 bench "$OP"
    assert_output "$(cat ../other.json)"
    rm -r "$OPTIM_CACHE_DIR/notes-1"
    touch "$OPTIM_CACHE_DIR/notes-1"
    misses 0 bench "$OP"
    assert_output "$(cat ../other.json)"
}

# on_own_disk OPTIONS COMMAND...: runs it with a tmpfs on ../disk that nobody else sees.
on_own_disk() {
    mkdir -p ../disk
    unshare -rm mount -t tmpfs none ../disk || skip "this user may not mount a tmpfs"
    # shellcheck disable=SC2016
    run --separate-stderr unshare -rm sh -c 'mount -t tmpfs -o "$0" none ../disk && exec "$@"' "$@"
}

@test "a cache that is read-only or full is passed over" {
    sampled 20
    for options in ro size=1m; do
        OPTIM_CACHE_DIR=../disk on_own_disk "$options" "$OPTIM" bench "$OP" --json
        assert_success
        outputs+=("$output")
    done
    optim 0 bench "$OP" --json
    assert_output "${outputs[0]}"
    assert_output "${outputs[1]}"
}

@test "a full disk is blamed on the disk" {
    sampled 5
    for size in 4k 64k; do
        TMPDIR=$PWD/../disk on_own_disk "size=$size" "$OPTIM" bench "$OP" --timeout "$(fresh_timeout)"
        assert_failure 3
        assert_regex "$stderr" 'No space left|disk full'
        refute_regex "$stderr" 'no Python'
    done
}
