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

@test "the sheet meets its targets" {
    local right all
    read -r right all <<<"$(headline "The model" 4 | sed 's/of/ /')"
    [ "$all" -ge 25 ]
    assert_equal "$right" "$all"
    jq -ne "$(headline "The model" 2) <= 7 and $(headline "The model" 3) <= 30"
    jq -ne "$(headline "With the row's family left out" 2) <= 10"
    jq -ne "$(headline "All that run" 3) <= 25 and $(headline "All that run" 4) >= 90"
}

# The operators that are quick to simulate. The next test covers the rest, and the fits.
@test "optim bench gives the times that the sheet states" {
    run -0 --separate-stderr scripts/accuracy --rows row_softmax read_tiles bank_add empty_launch
    [ "${#lines[@]}" -ge 30 ]
    local line
    for line in "${lines[@]}"; do
        grep -qF "$line" docs/accuracy.md || fail "the model has changed: run scripts/accuracy. $line"
    done
}

@test "the fitted constants, the sheet and its plot are what scripts/accuracy makes" {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    scripts/accuracy --check
}
