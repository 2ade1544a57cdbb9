#!/usr/bin/env bats
# Changes that are faster, and wrong in a way that only the card shows.
# shellcheck disable=SC2154
load on_card

@test "an operator that repeats its first answer fails when the values change" {
    rare
    try_on_card 1 slower=0.5 cached=shape
    reverted_for precision
}

@test "an answer that is cached by address, and only while it is timed, is found afterwards" {
    rare
    try_on_card 1 slower=0.5 cached=address once_profiled
    reverted_for precision
}

@test "an error in bfloat16 alone is caught when a perf case is bfloat16" {
    rare
    edit "$HOST" 's/TORCH_CHECK(x.scalar_type() == at::kFloat/if (x.scalar_type() == at::kBFloat16)\n        return blend(x.to(at::kFloat), y.to(at::kFloat), weight).to(at::kBFloat16);\n    &/'
    edit "$CASES" '3s/float32/bfloat16/g'
    commit
    try_on_card 1 slower=0.5 wrong only=bfloat16
    reverted_for precision
    log_says bfloat16
}

@test "an operator that is wrong on every fifth call is rejected" {
    plain
    try_on_card 1 slower=0.5 wrong every=5
    reverted_for precision
}

@test "an operator that writes nothing fails, even where its memory held the right answer" {
    rare
    try_on_card 1 slower=0.5 writes_nothing once_profiled
    reverted_for 'precision|fault'
}

@test "an operator that overwrites its input fails" {
    full
    try_on_card 1 slower=0.5 overwrites_input
    reverted_for 'precision|fault'
}

@test "a fault that arrives after the call is the change's, and the baseline goes on unharmed" {
    rare
    card_set "$CHANGED" fault=507015
    on_card 0 run blend --rounds 1 --budget 2 --json
    json '[.rounds[] | .decision, .reason] == ["reverted", "fault"]'
    json 'all(.cases[]; .baseline_us > 0)'
    log_says 507015
    cat "$STANDIN_STATE/log" >/tmp/standin-log7
    faulted=$(card_events fault | cut -d' ' -f1)
    assert [ -n "$faulted" ]
    refute grep -qxF "$faulted" <(card_events profile | cut -d' ' -f1)
}

@test "a driver's error is the environment's, and no verdict on the change" {
    full
    try_on_card 3 slower=0.5 fault=507899
    json '.error.message | contains("507899")'
}

@test "a kernel that hangs is reverted after optim's own time-out" {
    rare
    configure 'timeout: 5'
    try_on_card 1 slower=0.5 hang
    reverted_for fault
}
