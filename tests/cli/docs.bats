#!/usr/bin/env bats
# The pages that are generated from the code.

@test "the table of the supported API is current; scripts/api-table writes it" {
    cd "$BATS_TEST_DIRNAME/../.."
    diff docs/supported-api.md <(scripts/api-table)
}
