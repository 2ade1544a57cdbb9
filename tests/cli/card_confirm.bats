#!/usr/bin/env bats
# A simulated run, judged again on the card. Its rounds lengthen the tiles and use more cores.
# shellcheck disable=SC2154
load on_card

simulate() {
    edit "$KERNEL" 's/TILE = 256/TILE = 512/'
    try 0 --backend sim
    edit "$HOST" 's/LEAST_SHARE = 4096/LEAST_SHARE = 1024/'
    try 0 --backend sim
    optim 0 log blend --json
    json '[.rounds[].decision] == ["kept", "kept"]'
    simulated=$output
}

# The names of the files that the last run's result changes.
changed_by_result() {
    optim 0 log blend --json
    git diff --name-only HEAD "$(jq -r .result_branch <<<"$output")"
}

@test "rounds that hold are confirmed, with the prediction beside the measurement" {
    full
    simulate
    on_card 0 confirm blend
    assert_output --partial measured
    assert_output --partial "$(printf '%.2fx' "$(jq '.rounds[0].speedup' <<<"$simulated")")"
    assert [ -s "$PROFILER_REPORT" ]
    assert_equal "$(changed_by_result)" "$HOST"$'\n'"$KERNEL"
}

@test "a round that is wrong on the card is dropped, and the result is rebuilt from the next" {
    full
    simulate
    card_set "$CHANGED" wrong
    on_card 1 confirm blend
    assert_equal "$(changed_by_result)" "$HOST"
    optim 0 apply blend
    assert_equal "$(git diff --name-only HEAD)" "$HOST"
}

@test "a card that fails leaves the simulated run as it was, and still labelled so" {
    rare
    simulate
    card_set start_error=507033
    on_card 3 confirm blend
    optim 0 log blend --run 1 --json
    assert_equal "$output" "$simulated"
    assert [ ! -e "$PROFILER_REPORT" ]
}
