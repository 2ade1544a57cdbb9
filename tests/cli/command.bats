#!/usr/bin/env bats
# The user's own commands as the judge. Theirs here is a made-up device: it "builds" by copying the
# kernel, and takes its behaviour from words in that copy.
# shellcheck disable=SC2016,SC2154
load common

# use_commands [SETTING...]: more lines under `command:`.
use_commands() {
    export OUTSIDE=$BATS_TEST_TMPDIR
    cat >measure.sh <<'END'
built=$(<"${INSTALLED:-built}")
echo >>"$OUTSIDE/turns"
mapfile -t turns <"$OUTSIDE/turns"
percent=$((100 + ${DRIFT:-0} * ${#turns[@]}))
[[ $built == *'TILE = 256'* || -n ${TILES_ARE_EQUAL:-} ]] || percent=$((percent / 2))
[[ -z ${STOP:-} || $built == *'TILE = 256'* ]] || kill "$PPID"
echo 'Loading the device, please wait'
echo 'case,status,latency_ns'
for ((i = 0; i < OPTIM_SAMPLES; i++)); do
    echo "small,Pass,$((1000 * percent))"
    case $built in
    *LOSE*) ;;
    *LOPSIDED*) echo 'large,Pass,440000' ;;
    *) echo "large,Pass,$((4000 * percent))" ;;
    esac
done
[[ $built != *CRASH* ]] || { echo 'device lost' >&2 && exit 7; }
[[ $built != *HANG* ]] || sleep 600
END
    printf '%s\n' 'backend: command' 'timing: {samples: 8, sweeps: 4}' 'command:' \
        "  build: cp $KERNEL built" '  measure: . measure.sh' \
        '  check: if grep WRONG "${INSTALLED:-built}"; then exit 1; fi' "${@/#/  }" >optim.yaml
    commit
}

# faster_but WORD: an edit that halves the time, and has that word's effect.
faster_but() {
    edit "$KERNEL" "$FASTER"
    echo "// $1" >>"$KERNEL"
}

refuse_in_the_simulator() {
    edit "$KERNEL" 's/Add(c, a, b, count)/Mmad(c, a, b, count)/'
}

@test "without a measure command, optim shows what to write" {
    optim 3 bench "$OP" --backend command --json
    json '.error.message | contains("measure: ")'
}

@test "bench gives the command's own cases, as measured, and builds outside the working tree" {
    use_commands
    before=$(user_state)
    optim 0 bench "$OP" --json
    json '.backend == "command" and .simulated == false and .soc == "unknown"'
    json '[.cases[] | [.case, .status, .latency_us]] == [["small", "pass", 100], ["large", "pass", 400]]'
    assert_equal "$(user_state)" "$before"
    assert_equal "$(ls -A "$TMPDIR")" ""
}

@test "what bench prints as CSV can be compared" {
    use_commands
    "$OPTIM" bench "$OP" --csv >../before.csv
    edit "$KERNEL" "$FASTER"
    "$OPTIM" bench "$OP" --csv >../after.csv
    optim 0 compare ../before.csv ../after.csv --json
    json '.speedup == 2 and [.cases[].case] == ["small", "large"]'
}

@test "the commands are told the operator, its cases and the chip" {
    use_commands
    echo 'env | grep ^OPTIM_ >"$OUTSIDE/told"' >>measure.sh
    optim 0 bench "$OP" --soc 910b4
    for line in OP=blend SOC=Ascend910B4 "CASES=$PWD/$CASES" SAMPLES=2 WARMUP=10 REGIME=eager; do
        assert grep -qxF "OPTIM_$line" ../told
    done
}

@test "a measure command that prints no table is an unusable environment" {
    use_commands
    echo 'echo "no such device" >&2; exit 1' >measure.sh
    optim 3 bench "$OP" --json
    json '.error.message | contains("no such device")'
}

@test "a run keeps a measured gain" {
    use_commands
    optim 0 run "$OP" --rounds 1 --budget 1 --only 1.5 --json
    json '.simulated == false and .speedup == 2 and .rounds[0].decision == "kept"'
    json '.cases[1] == (.cases[1] + {case: "large", baseline_us: 400, optimized_us: 200, reference_us: null})'
    assert grep -q '^# .*2.00x.*measured' "$SUMMARY"
}

@test "drift is no gain, even where the simulator predicts one" {
    sampled 8
    use_commands
    edit "$KERNEL" "$FASTER"
    DRIFT=-1 TILES_ARE_EQUAL=1 try 1
    json '.reason == "no_gain"'
}

@test "a change that fails the check is reverted without being timed" {
    sampled 8
    use_commands
    faster_but 'WRONG HANG'
    try 1
    json '.reason == "precision" and .speedup == null'
}

@test "a baseline that fails the check fails verify, and stops a run" {
    sampled 8
    use_commands
    optim 0 verify "$OP" --json
    json '.passed'
    echo '// WRONG' >>"$KERNEL"
    optim 1 verify "$OP" --json
    json '.passed == false'
    optim 1 run "$OP" --json
    assert [ ! -e ../turns ]
}

@test "a case that goes missing is no gain" {
    sampled 8
    use_commands
    faster_but LOSE
    try 1
    json '.decision == "reverted" and .speedup == null and (tostring | contains("large"))'
}

@test "a better mean does not hide a slower case" {
    sampled 12
    use_commands
    faster_but LOPSIDED
    try 1
    json '.reason == "regression" and (tostring | contains("large"))'
}

@test "the rows of a command that then fails or hangs do not count" {
    sampled 12
    use_commands
    faster_but CRASH
    try 1
    json '.speedup == null and (tostring | contains("device lost"))'
    echo '// HANG' >>"$KERNEL"
    echo '  timeout: 2' >>optim.yaml
    optim 1 bench "$OP" --json
    json '[.cases[] | .status, .latency_us] == ["fail", null, "fail", null]'
}

@test "a build that fails is reverted, even if its script exits with 0" {
    sampled 12
    use_commands
    echo "if grep -q TYPO built; then echo '$KERNEL:7:1: error: typo'; fi" >compile.sh
    edit optim.yaml 's/ built$/ built; . compile.sh/'
    commit
    faster_but TYPO
    try 1
    json '.reason == "build" and (.file | endswith("op_kernel/blend.cpp")) and .line == 7'
}

@test "a global install follows the turns, and a reverted change does not stay installed" {
    sampled 8
    export INSTALLED=$BATS_TEST_TMPDIR/installed
    use_commands 'install: cp built "$INSTALLED"'
    faster_but WRONG
    try 1
    json '.reason == "precision"'
    assert cmp "$KERNEL" "$INSTALLED"
    edit "$KERNEL" "$FASTER"
    try 0
    json '.speedup == 2'
}

@test "an operator that the simulator refuses goes on without it, but not without a check" {
    sampled 8
    refuse_in_the_simulator
    use_commands
    edit "$KERNEL" "$FASTER"
    try 0
    json '.decision == "kept" and .speedup == 2'
    edit optim.yaml '/check:/d'
    commit
    edit "$KERNEL" "$FASTER"
    try 3
    json '.error.message | contains("check")'
}

@test "a run that is stopped while it measures resumes" {
    sampled 8
    use_commands
    STOP=1 optim 130 run "$OP" --rounds 1 --budget 1 --only 1.5
    optim 0 run "$OP" --rounds 1 --budget 1 --only 1.5 --resume --json
    json '.run == 1 and .speedup == 2 and [.rounds[].decision] == ["kept"]'
}

@test "confirm holds a simulated gain to the command's clock" {
    sampled 8
    use_commands
    edit "$KERNEL" "$FASTER"
    try 0 --backend sim
    cp -r . ../other
    optim 0 confirm "$OP" --json
    json '.simulated == false and .speedup == 2'
    cd ../other
    TILES_ARE_EQUAL=1 run "$OPTIM" confirm "$OP" --json --quiet
    json '[.rounds[].decision] == ["reverted"]'
}
