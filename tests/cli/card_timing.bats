#!/usr/bin/env bats
# A card's clock and profiler mislead in known ways. None of them gets a change kept.
# shellcheck disable=SC2154
load on_card

@test "a window that has lost timed launches is taken again" {
    rare
    card_set lose=-3 lose_times=1
    bench_takes 1
    assert_equal "$(card_events profile | cut -d' ' -f2 | head -n 1) $(times_seen profile)" "3 5"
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

@test "an operator that shows no device activity has no time" {
    rare
    no_time_for no_launch
    assert_output --partial 'no device time'
}

@test "identical builds show no change on a card that gets faster by 10%" {
    rare
    card_set noise=0.03 drift=-0.1 drift_over=1500
    try_on_card 1
    reverted_for no_gain
    json '.speedup - 1 | fabs < 0.04'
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
