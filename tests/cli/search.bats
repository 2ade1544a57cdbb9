#!/usr/bin/env bats
# The search times candidates first, and checks only those that could win.
# shellcheck disable=SC2154

load common

# The sample that copies columns, on two cases, and right only while a chunk is at most 2048 long.
fragile_example() {
    local op=csrc/ops/take_columns
    optim 0 example "$BATS_TEST_TMPDIR/example"
    cd "$BATS_TEST_TMPDIR/example" || return
    edit $op/op_kernel/take_columns.cpp 's/start = start;/start = CHUNK_LENGTH > 2048 ? 0 : start;/'
    edit $op/test/take_columns_perf_cases.jsonl '2d;4,8d'
    commit
}

@test "a fast candidate with wrong outputs gives way to the next best, whatever --jobs is" {
    sampled 2
    fragile_example
    optim 0 run take_columns --rounds 1 --jobs 2 --verbose --json
    local screened
    screened=$(grep '^  knob:' <<<"$stderr")
    grep -q 'CHUNK_LENGTH=4096: .*output 0' <<<"$screened"
    json '.rounds[0].decision == "kept"'
    git grep -q 'CHUNK_LENGTH = 2048;' optim/take_columns/1/result

    optim 0 run take_columns --rounds 1 --jobs 1 --verbose --timeout "$(fresh_timeout)"
    assert_equal "$(grep '^  knob:' <<<"$stderr")" "$screened"
}

@test "a knob that scalar code divides by is timed as the constant that it is" {
    sampled 2
    local op=csrc/ops/take_columns
    optim 0 example "$BATS_TEST_TMPDIR/example"
    cd "$BATS_TEST_TMPDIR/example"
    edit $op/op_kernel/take_columns.cpp \
        's/AscendC::DataCopy(yLocal.*/for (uint64_t j = 0; j < bytes \/ sizeof(T); j++) yLocal.SetValue(j, xLocal.GetValue(j % CHUNK_LENGTH));/'
    edit $op/test/take_columns_perf_cases.jsonl '2,8d'
    commit
    optim 0 run take_columns --rounds 1 --verbose
    grep -q 'CHUNK_LENGTH=[0-9]*: \(1\.\|0\.9\)' <<<"$stderr"
    [ "$(grep -c 'CHUNK_LENGTH=[0-9]*: 0\.[0-8]' <<<"$stderr")" = 0 ]
}
