#!/usr/bin/env bats
# The figures of docs/accuracy.md.
load common

setup() {
    [ "${OPTIM_SANITIZED:-0}" != 1 ] || skip "the sanitizers change no figure"
    cd "$TESTS/.." || return
}

# headline ROW COLUMN: that cell of the sheet's first table, as a number.
headline() {
    grep -m 1 -F "| $1" docs/accuracy.md | cut -d'|' -f"$(($2 + 1))" | tr -d ' %'
}

@test "simulated times agree with the published ones, as well as the sheet says" {
    run -0 scripts/accuracy --headline
    jq -e '.count >= 50 and .median <= 0.07 and .worst <= 0.30' <<<"$output"
    jq -e '.pairs >= 25 and .wrong_pairs == []' <<<"$output"
    grep -qxF "$(jq -r .line <<<"$output")" docs/accuracy.md ||
        fail "the model has changed: run scripts/accuracy"
}

@test "the sheet meets its targets for rows that the fit did not see" {
    jq -ne "$(headline "With the row's family left out" 2) <= 10"
    jq -ne "$(headline "All that run" 3) <= 25 and $(headline "All that run" 4) >= 90"
}

@test "the fitted constants, the sheet and its plot are what scripts/accuracy makes" {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    scripts/accuracy --check
}
