#!/usr/bin/env bats
# The loop under a clock that is not the simulator's: whom it blames, what it takes back, and how it
# goes on. The clock is a command, which sources ../device before each check and each turn.
# shellcheck disable=SC2016,SC2154
load common

# use_device SCRIPT: the script may set `time` and `status`, or exit. `has WORD` asks the build, and
# `seen TILE` counts the turns that builds with that tile have had.
use_device() {
    export DEVICE=$BATS_TEST_TMPDIR/device
    echo "$1" >"$DEVICE"
    : >"$DEVICE.turns"
    cat >device.sh <<END
has() { grep -q "\$1" $KERNEL; }
seen() { grep -c "\$1" "\$DEVICE.turns"; }
[ "\$1" = check ] || grep -oE 'TILE = [0-9]+' $KERNEL >>"\$DEVICE.turns"
time=100 status=pass
has 'TILE = 256' || time=50
. "\$DEVICE"
for ((i = 0; i < OPTIM_SAMPLES; i++)); do printf '%s\n' "a,pass,\$time" "b,\$status,\$time"; done
END
    printf '%s\n' 'timing: {samples: 4, sweeps: 4}' 'command:' '  check: bash device.sh check' \
        '  measure: bash device.sh time' >optim.yaml
    commit
}

# The simulator refuses this operator, which also makes these tests cheap.
use_device_alone() {
    sampled 2
    edit "$KERNEL" 's/Add(c, a, b, count)/Mmad(c, a, b, count)/'
    use_device "$1"
    echo 'backend: command' >>optim.yaml
    commit
    edit "$KERNEL" "$FASTER"
}

# Run 1 keeps a larger tile in the simulator.
simulate_a_gain() {
    edit "$KERNEL" "$FASTER"
    try 0
}

assert_result_is_baseline() {
    assert git diff --quiet "optim/$OP/$1/baseline" "optim/$OP/$1/result"
}

@test "a device that is lost during a change's turn spends no round" {
    use_device_alone '(($(seen 4096) < 2)) || { echo "device lost" >&2; exit 1; }'
    try 3
    json '.error.message | contains("device lost") and contains("no change is blamed")'
    optim 0 log "$OP" --json
    json '.finished == false and .rounds == []'
    : >"$DEVICE"
    optim 0 try "$OP" --patch ../change.diff --json
    json '.run == 1 and .round == 1 and .speedup == 2'
}

@test "a device that is lost before a change's check spends no round" {
    use_device_alone '[ "$1" != check ] || [ ! -s "$DEVICE.turns" ] || exit 1'
    try 3
    json '.error.message | contains("no change is blamed")'
}

@test "a device that is lost in the last measurement takes back nothing" {
    use_device_alone '(($(seen 4096) < 5)) || exit 1'
    try 3
    optim 0 log "$OP" --json
    json '.rounds[0].decision == "kept" and .cases[0].optimized_us == null'
}

@test "a case that the device starts to skip is not left out of the verdict" {
    use_device_alone '(($(seen 256) < 5)) || status=skip'
    try 3
    json '.error.message | contains("case b")'
}

@test "kept code that fails later is taken back" {
    use_device_alone 'has 4096 && (($(seen 4096) > 4)) && status=fail'
    try 1
    json '.reason == "fault"'
    assert_result_is_baseline 1
}

@test "a gain that the last measurement does not show is taken back" {
    use_device_alone 'has 4096 && (($(seen 4096) > 4)) && time=110'
    try 1
    json '.reason == "no_gain" and (.message | contains("0.909x"))'
    assert_result_is_baseline 1
    optim 0 log "$OP" --json
    json '.speedup == 1'
}

@test "bench gives no time for a build that fails the check, and fails if it times nothing" {
    use_device_alone '[ "$1" != check ] || exit 1'
    optim 1 bench "$OP" --json
    json '[.cases[] | .status, .latency_us] == ["fail", null, "fail", null]'
    echo 'echo a,skip,; exit' >"$DEVICE"
    optim 1 bench "$OP" --json
    json '[.cases[].status] == ["skip"]'
}

@test "verify does not call an operator wrong that nothing has checked" {
    use_device_alone ''
    edit optim.yaml '/check:/d'
    optim 3 verify "$OP" --json
    json '.error.message | contains("command: check:") and contains("Mmad")'
}

@test "a kept change that the simulator refuses is listed as not searched for faults" {
    sampled 6
    use_device ''
    edit "$KERNEL" "$FASTER; s/Add(c, a, b, count)/Mmad(c, a, b, count)/"
    try 0 --backend command
    optim 0 log "$OP" --json
    json '.checks_not_run | index("simulator_faults")'
    assert grep -q 'figures in these findings are simulated' "$SUMMARY"
}

@test "apply takes a round that did not hold out of a working tree that has it" {
    sampled 6
    use_device 'time=100'
    simulate_a_gain
    optim 0 apply "$OP"
    optim 1 confirm "$OP"
    assert_output --partial 'Your working tree has the result of run 1'
    assert_result_is_baseline 1
    optim 0 apply "$OP" --json
    json ".applied == [\"$KERNEL\"]"
    assert git diff --quiet
}

@test "a round that one confirm found wrong does not pass in the next" {
    sampled 8
    use_device 'has 256 || status=fail'
    simulate_a_gain
    optim 1 confirm "$OP"
    : >"$DEVICE"
    optim 1 confirm "$OP" --json
    json '.run == 3 and (.rounds[0] | .decision == "reverted" and (.message | contains("run 2")))'
    assert_result_is_baseline 1
}

@test "an interrupted confirm goes on with --resume, on the cases that it began with" {
    sampled 6
    use_device '(($(seen 4096) < 2)) || exit 1'
    simulate_a_gain
    edit "$CASES" '1d'
    optim 3 confirm "$OP"
    : >"$DEVICE"
    git switch -q "optim/$OP/1/result"
    optim 0 run "$OP" --resume --json
    json '.run == 2 and .confirms == 1 and .speedup == 2'
}

@test "a round that an unfinished confirm has refuted is not applied" {
    sampled 6
    use_device 'has 4096 && status=fail; (($(seen 512) < 6)) || exit 1'
    edit "$KERNEL" 's/TILE = 256/TILE = 512/'
    try 0
    git checkout -q "optim/$OP/1/result" -- "$KERNEL"
    edit "$KERNEL" 's/TILE = 512/TILE = 4096/'
    git diff >../second.diff
    git reset -q --hard
    optim 0 try "$OP" --patch ../second.diff
    optim 3 confirm "$OP"
    optim 1 apply "$OP" --run 1
    assert git diff --quiet
}

@test "a stand-alone program is timed by commands, but gets no run" {
    cp -r "$TESTS/fixtures/program" ../program
    cd ../program
    printf '%s\n' 'backend: command' 'command: {measure: "echo a,pass,5"}' >optim.yaml
    optim 0 bench . --json
    json '.cases[0].latency_us == 5'
    optim 2 run .
}

@test "a run that began with the simulator does not go on without it" {
    sampled 6
    use_device '[ "$1" != check ] || [ ! -s "$DEVICE.turns" ] || exit 1'
    edit "$KERNEL" "$FASTER"
    try 3 --backend command
    : >"$DEVICE"
    CXX=false optim 3 try "$OP" --patch ../change.diff --backend command --json
    json '.error.message | contains("the simulator has looked for faults")'
}

@test "a card is made to fault once for each pass of a change that crashes, and never by the baseline" {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    # shellcheck source=tests/card/card.bash
    source "$TESTS/card/card.bash"
    card_setup "$BATS_TEST_TMPDIR/card"
    card_project .
    echo 'timing: {warmup: 1, samples: 2, sweeps: 2}' >optim.yaml
    commit
    edit "$KERNEL" "$FASTER"
    card_mark "$KERNEL" fault=507015
    try 1 --yes
    json '.reason == "fault"'
    assert_equal "$(card_events fault | wc -l)" 2
}
