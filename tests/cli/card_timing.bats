#!/usr/bin/env bats
# A card's clock and profiler mislead in known ways. None of them gets a change kept.
# shellcheck disable=SC2154
load on_card

# The cases' times are this multiple of the simulator's, from which the stand-in takes its own.
bench_takes() {
    optim 0 bench blend --backend sim --soc 910b4 --json
    local simulated
    simulated=$(jq -c '[.cases[].latency_us]' <<<"$output")
    on_card 0 bench blend --json
    json "[[.cases[].latency_us], $simulated] | transpose | all(.[0] / .[1] / $1 - 1 | fabs < 0.05)"
}

@test "a profiler that loses launches never makes an unchanged kernel faster" {
    rare
    card_set lose=2
    try_on_card 1
    reverted_for no_gain
    json '.speedup - 1 | fabs < 0.03'
}

@test "a window that has lost timed launches is taken again" {
    rare
    card_set lose=-3 lose_times=1
    bench_takes 1
}

@test "a profiler that always loses timed launches fails the measurement" {
    rare
    card_set lose=-3
    on_card 3 bench blend --json
    json '.error.message | test("launch")'
}

@test "every kernel of a call is counted, with or without step numbers" {
    rare
    card_set kernels=3 no_step_ids block_column=Num
    bench_takes 1
}

@test "work on a second stream counts, and overlapping time counts once" {
    rare
    card_set second_stream
    bench_takes 1.5
}

@test "a missing CSV is an error, not a time" {
    rare
    card_set no_csv
    on_card 3 bench blend --csv
    refute_output --partial pass
    assert_regex "$stderr" kernel_details
}

@test "a change that shows no device activity is no gain" {
    rare
    propose no_launch
    run "$OPTIM" "${TRY[@]}" --yes
    assert_regex "$status" '^[13]$'
    assert_equal "$(git diff optim/blend/1/baseline optim/blend/1/result)" ""
}

@test "identical builds show no change on a card that gets faster by 10%" {
    rare
    card_set noise=0.03 drift=-0.1 drift_over=1500
    try_on_card 1
    reverted_for no_gain
    json '.speedup - 1 | fabs < 0.04'
}

@test "a true gain of 5% is kept through noise, on a card that gets slower by 10%" {
    full
    SAMPLES=30 SWEEPS=10 configure
    card_set noise=0.03 drift=0.1 drift_over=4000
    try_on_card 0 slower=0.95
    json '.decision == "kept" and .speedup > 1.03 and .speedup < 1.075'
}

@test "one lucky sample does not get a change kept" {
    rare
    try_on_card 1 lucky=3
    reverted_for no_gain
    assert [ "$(times_seen lucky)" -gt 0 ]
}

@test "a better mean with one clearly slower case is reverted, and that case is named" {
    rare
    edit "$KERNEL" "$FASTER"
    try_on_card 1 slower=6 only=32768
    reverted_for regression
    json '.speedup > 1'
    log_says '[16, 2048]'
    assert_output --regexp '[Cc]ase 1'
}
