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
    # Its TPipe is a member, but the scalar unit is not the limit.
    json '.patches == []'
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

@test "the user's own knobs are tried together, and a slip in one is named with its line" {
    sampled 2
    printf '%s\n' 'operators:' '  blend:' '    knobs:' '      TILE: [1536]' '      LEAST_SHARD: []' >optim.yaml
    optim 2 run blend --json
    json '.error | .file == "optim.yaml" and .line == 5 and (.message | contains("LEAST_SHARE?"))'

    edit optim.yaml 's/LEAST_SHARD: ../BUFFER_NUM: [2]/'
    optim 0 run blend --json --rounds 1 --skip 5.2
    json '.rounds[0] | .decision == "kept" and .rule == null'
    git grep -q 'TILE = 1536;' optim/blend/1/result
    git grep -q 'BUFFER_NUM = 2;' optim/blend/1/result
}

@test "a constant that decides the results is found out, and the report says so" {
    sampled 2
    edit "$KERNEL" 's/Muls(b, b, f, count)/Muls(b, b, f, TILE == 256 ? count : 1)/'
    commit
    optim 0 run blend --json --only 1.5 --only 2.1 --verbose
    json '.stopped | test("left alone: knob:TILE") and test("last candidate to fail.*output 0")'
    [ "$(grep -c '^  knob:TILE ' <<<"$stderr")" -le 2 ]
}

@test "a number that only sizes a buffer is timed once" {
    sampled 2
    edit "$KERNEL" 's/^constexpr int64_t TILE = 256;/& constexpr int64_t SCRATCH_LEN = 4096;/'
    edit "$KERNEL" 's/TPipe pipe;/& TBuf<> scratch; pipe.InitBuffer(scratch, SCRATCH_LEN);/'
    edit "$KERNEL" 's/TILE/TILE_256/g' # which makes it no knob
    commit
    optim 0 run blend --only 1.5 --verbose
    assert_equal "$(grep -c '^  knob:SCRATCH_LEN ' <<<"$stderr")" 1
}

@test "what the simulator cannot judge spends no round, and is left as a patch that try takes" {
    optim 0 example "$BATS_TEST_TMPDIR/example"
    cd "$BATS_TEST_TMPDIR/example"
    edit csrc/ops/swish/test/swish_perf_cases.jsonl '2,8d'
    commit
    optim 0 run swish --only 3.1 --json
    json '.rounds == [] and [.patches[].rule] == ["3.1"]'
    local patch
    patch=$(jq -r '.patches[0].file' <<<"$output")
    assert grep -qF "optim try swish --patch $patch" csrc/ops/swish/test/swish_optim_summary.md
    optim 0 log swish
    assert_line --partial "--patch $patch"
    optim 1 try swish --patch "$patch" --json
    json '.reason == "no_gain"'
}
