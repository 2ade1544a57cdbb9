#!/usr/bin/env bats
# Gains that rest on a guess of the timing model.
# shellcheck disable=SC2016,SC2154
load common

# slow_launch BASIS: a chip on which the launch decides what share of the whole a gain is.
slow_launch() {
    cp "$TESTS/../simulator/chips/ascend910b1.yaml" ../chip.yaml
    printf '%s\n' 'format_version: 1' 'model:' "  launch_us: {value: 40, $1: a test}" >>../chip.yaml
}

# Leaves a run whose only round gains 1.6 times what it has to, unless the launch is slower.
try_in_doubt() {
    slow_launch source
    edit "$KERNEL" "$FASTER"
    try 0 --soc ../chip.yaml
    printf '%s\n' "gate: {min_gain_percent: $(jq '(.speedup - 1) * 100 / 1.6' <<<"$output")}" \
        'timing: {samples: 4, sweeps: 4}' 'command:' "  build: cp $KERNEL built" \
        '  measure: . measure.sh' >optim.yaml
    cat >measure.sh <<'END'
[[ $(<built) == *'TILE = 256'* || -n ${TILES_ARE_EQUAL:-} ]] && time=10 || time=5
echo case,status,latency_us
for ((i = 0; i < OPTIM_SAMPLES; i++)); do echo "only,pass,$time"; done
END
    commit
    slow_launch uncalibrated
    edit "$KERNEL" "$FASTER"
    try 1 --soc ../chip.yaml --backend sim
}

@test "a gain that rests on a guessed constant is not kept, and a card may then keep it" {
    sampled 4
    try_in_doubt
    json '.decision == "reverted" and .reason == "needs_card" and .speedup > 1.03'
    json '.message | test("uncalibrated.*doubled.*optim confirm blend")'
    run git diff main "optim/$OP/2/result"
    assert_output ""

    optim 0 confirm "$OP" --json
    json '.simulated == false and .speedup == 2 and .rounds[0].confirms_round == 1'
    run git diff main "optim/$OP/2/result"
    assert_output --partial 'TILE = 4096'
}

@test "an offered round that a card does not bear out is no failure" {
    sampled 4
    try_in_doubt
    export TILES_ARE_EQUAL=1
    optim 0 confirm "$OP" --json
    json '[.rounds[].reason] == ["no_gain"]'
}

@test "a gain from nothing but less scalar arithmetic is left to a card" {
    sampled 2
    export CXX=g++ # clang++ works out the loop's result, and leaves no arithmetic to spare
    edit "$KERNEL" 's/count = end - at.*/count = 0; while (count < TILE \&\& at + count < end) count++;/'
    commit
    git show "HEAD~:$KERNEL" >"$KERNEL"
    try 1
    json '.reason == "needs_card" and .speedup > 1.1 and (.message | test("scalar arithmetic"))'
}

@test "so is a gain from reading a copy on the stack in place of GM" {
    sampled 4
    edit "$KERNEL" 's/^    int64_t first = .*/&\n    T y0[1] = {yGm.GetValue(0)};/
        s/^        Muls(b, b, f.*/for (int i = 0; i < 999; i++) if (yGm.GetValue(0) > 1e30f \&\& y0[0] < 0) f = 0;\n&/'
    commit
    edit "$KERNEL" 's/if (yGm.GetValue(0)/if (y0[0]/'
    try 1
    json '.reason == "needs_card" and .speedup > 1.03 and (.message | test("the stack"))'
}

@test "tries do not stack on times from another model" {
    sampled 4
    slow_launch source
    edit "$KERNEL" "$FASTER"
    try 0 --soc ../chip.yaml
    edit ../chip.yaml 's/value: 40/value: 4/'
    echo '// nothing' >>"$HOST"
    try 1 --soc ../chip.yaml
    json '.run == 2'
    [[ $stderr == *'the timing model changed'* ]]
}
