#!/usr/bin/env bats
# Changes that are faster, and wrong in a way that only the card shows.
# shellcheck disable=SC2154
load on_card

@test "an operator that repeats its first answer fails when the values change" {
    rare
    add_reference
    no_time_for cached=shape
}

@test "an answer that is cached by address, and only once it is timed, is found afterwards" {
    rare
    no_time_for cached=address once_profiled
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
    rare
    try_on_card 1 slower=0.5 wrong every=5
    reverted_for precision
}

@test "an operator that stops writing fails, though its memory has held the right answer" {
    rare
    no_time_for writes_nothing once_profiled
}

@test "an operator that overwrites its input fails" {
    rare
    no_time_for overwrites_input
}

@test "a fault that arrives after the call is the change's, and the baseline goes on unharmed" {
    rare
    try_on_card 1 slower=0.5 fault=507015 only=32768
    reverted_for fault
    log_says 507015
    optim 0 log blend --json
    json 'all(.cases[]; .baseline_us > 0 and .optimized_us == .baseline_us)'
    faulted=$(card_events fault | cut -d' ' -f1)
    assert [ -n "$faulted" ]
    refute grep -qxF "$faulted" <(card_events profile | cut -d' ' -f1)
}

@test "a driver's error is the environment's, and no verdict on the operator" {
    rare
    card_set fault=507899
    on_card 3 verify blend --json
    json '.error.message | contains("507899")'
}

@test "a kernel that hangs is reverted after optim's own time-out" {
    full
    configure 'timeout: 10'
    try_on_card 1 slower=0.5 hang only=32768
    reverted_for fault
}

@test "a baseline that overwrites its input is reported, and still timed" {
    full
    card_set overwrites_input
    on_card 0 run "$OP" --rounds 0 --json
    json 'any(.faults[]; .kind == "input_modified") and all(.cases[]; .baseline_us > 0)'
}
