#!/usr/bin/env bats
# optim profile on the simulator, its files, and the picture in a run's summary.
# shellcheck disable=SC2154

load common

# trace FILE FILTER
trace() {
    jq -e "$2" "$1" >/dev/null || fail "not ($2) in $1"
}

@test "a profile opens with its bottleneck, marks what is what, and leaves the user's files alone" {
    before=$(user_state)
    optim 0 profile blend
    assert_line --index 1 --regexp '^The bottleneck \(inferred\) is .* of 3 cases'
    assert_line "Facts (counted in the run)"
    assert_line "Time and busy shares (simulated)"
    assert_line --regexp "^ +$(line_of "$KERNEL" 'DataCopyPad(a') \| DataCopyPad\(a, xGm"
    assert_line --partial ".optim/profile/blend/timeline.svg"
    assert_line --partial ".optim/profile/blend/trace.json"
    assert_equal "$(user_state)" "$before"
    assert_equal "$(git status --porcelain)" ""
    assert grep -q "Simulated timeline of blend" .optim/profile/blend/timeline.svg
}

@test "one case has its facts, its what-ifs, and a trace that agrees with them" {
    optim 0 profile blend --case 1 --json --trace ../t.json --svg "../a & b.svg"
    json '[.cases[].case] == [1] and .timeline.case == 1 and .timeline.merged == false'
    json '.cases[0] | .bytes_per_load == 1024 and .cores_busy == 8 and .ub_peak_bytes == 3072
          and (.core_us | length) == 8 and .core_balance > 0.9 and .speedup_if_free.MTE2 > 1.05
          and any(.lines[]; .api == "Muls" and .waits_for == "MTE2" and .stall_us > 0)
          and any(.hot_lines[]; .speedup_if_free > 1.02) and any(.inferences[]; .id == "few_cores")'
    assert [ -s "../a & b.svg" ]
    trace ../t.json '.otherData.simulated and ([.traceEvents[] | select(.name == "process_name")]
                     | length == 9 and all(.args.name | endswith("(simulated)")))'
    trace ../t.json "[.traceEvents[] | select(.args.source == \"$KERNEL:$(line_of "$KERNEL" 'Add(c')\"
                      and .tid % 1000 == 1)] | length == 128"
    trace ../t.json "[.traceEvents[] | select(.ph == \"X\") | .ts + .dur] | max
                     - $(jq '.cases[0].latency_us' <<<"$output") | fabs < 0.002"
    # shellcheck disable=SC2016
    trace ../t.json '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) | all(. as $all
                     | all(range(1; length); $all[.].ts + 1e-9 >= $all[. - 1].ts + $all[. - 1].dur))'
}

@test "a raw pointer's line, in a header reached through .., can be made free" {
    sampled 2
    printf '%s\n' 'template <typename T> __aicore__ inline void Touch(GM_ADDR x, int64_t count) {' \
        '    for (int64_t i = 0; i < count; i++) (void)+((volatile __gm__ uint8_t *)x)[i];' \
        '    AscendC::PipeBarrier<PIPE_ALL>(); }' >csrc/ops/blend/touch.h
    edit "$KERNEL" 's|^using namespace|#include "../touch.h"\n&|; s|^ *zQueue.EnQue|Touch<T>(x, 2000);\n&|'
    for _ in cold cached; do
        optim 0 profile blend --case 0 --json
        json '.bottleneck == "scalar" and (.cases[0].hot_lines[0] | .file == "csrc/ops/blend/touch.h"
              and .line == 2 and .speedup_if_free > 3 and (.source | contains("volatile")))'
    done
    trace .optim/profile/blend/trace.json 'any(.traceEvents[]; .args.source == "csrc/ops/blend/touch.h:2")'
}

@test "a barrier does not hide the core that the others wait for" {
    sampled 2
    edit "$KERNEL" 's|^ *int64_t first = .*|&\n    for (int i = 0; GetBlockIdx() == 1 \&\& i < 3000; i++) (void)+((volatile __gm__ uint8_t *)x)[i];\n    SyncAll();|'
    optim 0 profile blend --case 2 --json
    json '.cases[0] | .core_balance < 0.5 and [.inferences[].id] == ["waits_for_cores"]
          and (.hot_lines | length <= 6 and (.[0].source | contains("volatile")))'
}

@test "a hot line tells the host's file from the kernel's, and counts no barrier as a copy" {
    sampled 2
    edit "$HOST" 's|return z;|return z.clone();|'
    edit "$KERNEL" 's|DataCopyPad(zGm.*|& PipeBarrier<PIPE_ALL>();|'
    optim 0 profile blend --case 1
    assert_line --regexp '^op_host/blend.cpp:[0-9]+ +clone +1 +128 KiB'
    assert_line --regexp '^op_kernel/blend.cpp:[0-9]+ +DataCopyPad, PipeBarrier +128 +1 KiB'
}

@test "the profile of a wrong operator says so before its tables" {
    sampled 2
    edit "$KERNEL" '/Muls(b/d'
    optim 0 profile blend --case 1
    assert_line --index 2 --partial "The operator is not right"
    assert_line --index 3 --partial "Case 1: output 0: element"
}

@test "a wrong case or file is refused, and nothing is lost" {
    before=$(user_state)
    optim 2 profile blend --svg "$KERNEL" --json
    json '.error.message | contains("would replace the source file")'
    optim 2 profile blend --trace "$CASES" --json
    json '.error.message | contains("which is no .json file")'
    optim 2 profile blend --svg .git/HEAD
    optim 2 profile blend --trace csrc
    optim 2 profile blend --trace a --svg ./a
    optim 2 profile --from . --svg a
    optim 2 profile blend --case 3 --json
    json '.error.message == "blend has no case 3. Its last is case 2"'
    assert_equal "$(user_state)" "$before"
}

@test "a stand-alone program gets what-ifs and a timeline too" {
    sampled 3
    cp -r "$TESTS/fixtures/program" ../scale
    optim 0 profile . -C ../scale --json --svg t.svg
    json '.cases | length == 1 and (.[0] | .speedup_if_free.MTE2 > 1 and .hot_lines[0].file == "scale.asc")'
    assert grep -q "Simulated timeline of scale" ../scale/t.svg
}

@test "the summary shows before and after, from the record alone" {
    sampled 2
    edit "$KERNEL" "$FASTER"
    try 0
    link=$(sed -n 's/^!\[Simulated timeline.*\](\(.*\))$/\1/p' "$SUMMARY")
    assert grep -q '>After: The whole call' "$(dirname "$SUMMARY")/$link"
    assert_equal "$(git status --porcelain -uall | grep -c svg)" 0
    # One scale: both end at the baseline's time, and the result stops short of it.
    assert_equal "$(grep -E '^ +0.00 .* us$' "$SUMMARY" | uniq -c | awk '{print $1}')" 2
    assert_equal "$(grep -cE '^MTE2 +\|.*[^ ] {20,}\|$' "$SUMMARY")" 1
    rm .optim/runs/blend/1/timeline.svg
    optim 0 log blend --verbose
    assert_line --partial "After: The whole call"
}

@test "a record of format 3 opens, and offers its round to a card" {
    mkdir -p .optim/runs/blend/1
    cp "$TESTS/fixtures/records/format-3.json" .optim/runs/blend/1/run.json
    optim 0 log blend --json
    json '[.rounds[].reason] == ["needs_card"]'
    optim 0 log blend --verbose
    assert_line --index 0 --partial "a card must decide"
    assert_line --regexp "not calibrated: 1\. .*optim confirm blend"
    refute_output --partial Timeline
}
