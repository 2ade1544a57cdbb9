#!/usr/bin/env bats
# The loop: its branches, records and reports, and what it leaves alone.
# shellcheck disable=SC2016,SC2154
load common

@test "a run keeps a speed-up on branches, and leaves the user's work alone" {
    before=$(user_state)
    optim 0 run blend --json --budget 6
    json '.op == "blend" and .run == 1 and .backend == "sim" and .simulated and .speedup > 1.5'
    json '.rounds[0] | .decision == "kept" and .branch == "optim/blend/1/round-1"'
    json '(.speedup / (reduce .rounds[].speedup as $s (1; . * $s)) - 1 | fabs) < 1e-9'
    json 'all(.cases[]; .optimized_us < .baseline_us and .reference_us == null)'
    json ".summary == \"$SUMMARY\" and (.checks_not_run | index(\"card_measurement\"))"
    result=$output
    assert_equal "$(user_state)" "$before"
    assert_equal "$(ls "$TMPDIR")" ""
    refute grep -q optim/ <(git status --porcelain)
    assert git fsck --strict
    optim 0 log blend --json
    assert_output "$result"

    run git log -1 --format=%B optim/blend/1/round-1
    for part in Hypothesis Files Change "Expected gain" Risk "Way back" "Decision: kept"; do
        assert_line --regexp "^$part"
    done
    git merge -q --ff-only optim/blend/1/result
    optim 0 bench blend --json
    json "[.cases[].latency_us] == $(jq -c '[.cases[].optimized_us]' <<<"$result")"
    optim 0 verify blend
}

@test "the terminal and the summary have their sections in order, in both languages" {
    optim 0 run blend --rounds 1 --budget 2
    assert_line --index 0 --regexp '^blend: [0-9.]+x faster \(simulated, Ascend910B1\)$'
    assert_equal "$(grep -E '^(Findings|Final comp|Rounds$|Conclusions|Next exp|Files)' <<<"$output" |
        cut -c1-5 | xargs)" "Findi Final Round Concl Next Files"
    assert_line --regexp '^3\. '
    assert_equal "$(grep '^## ' "$SUMMARY" | xargs)" \
        "## Findings ## Baseline ## Rounds ## Final comparison ## Conclusions"
    for report in baseline_report.md simulator_report.md precision_report.md; do
        assert grep -q '^# blend.*simulated' "csrc/ops/blend/test/blend_$report"
    done
    assert jq -e 'length >= 30 and all(.[]; .passed)' csrc/ops/blend/test/blend_precision_report.json
    assert [ ! -e csrc/ops/blend/test/blend_torch_npu_profiler_report.md ]

    LC_ALL=zh_CN.UTF-8 optim 0 run blend --rounds 1 --budget 2
    assert_line --partial "基线 per-step(us)"
    assert_equal "$(grep '^## ' "$SUMMARY" | xargs)" \
        "## 排查发现 ## 优化前基线 ## 迭代历史 ## 最终性能对比 ## 结论"
    optim 0 log blend --run 1 --lang zh
    assert_line "结论"
}

@test "uncommitted edits are in the baseline, and apply keeps those made since" {
    sampled 4
    edit "$KERNEL" '1i // Before the run.'
    git add "$KERNEL"
    before=$(user_state)
    optim 0 run blend --until-gain --budget 2 --only 2.1 --only 1.5 --json
    json '(.rounds | length) == 1'
    assert_regex "$stderr" "uncommitted"
    assert_equal "$(user_state)" "$before"
    assert_equal "$(git rev-parse optim/blend/1/baseline^)" "$(git rev-parse HEAD)"

    echo "// After the run." >>"$KERNEL"
    optim 0 apply blend --json
    json ".applied == [\"$KERNEL\"]"
    assert_equal "$(cat "$KERNEL")" "$(git show "optim/blend/1/result:$KERNEL"; echo "// After the run.")"
    optim 0 apply blend --json
    json '.applied == []'

    edit "$KERNEL" 's/TILE = [0-9]*/TILE = 48/'
    before=$(user_state)
    optim 1 apply blend
    assert_equal "$(user_state)" "$before"
}

@test "a project outside git gets a private repository" {
    rm -rf .git
    optim 0 run blend --rounds 1 --budget 2 --apply --json
    json '.speedup > 1.2 and (.applied | length) > 0'
    assert [ ! -e .git ]
    assert git --git-dir .optim/repository.git rev-parse optim/blend/1/result
}

@test "a failed change is tried three times, and never in a later round" {
    sampled 4
    # Longer tiles are right on the user's cases and wrong on odd lengths.
    edit "$KERNEL" 's/Muls(b, b, f, count)/Muls(b, b, f, count % 2 \&\& count > 256 ? 1 : count)/'
    commit
    optim 0 run blend --json --rounds 2 --budget 4
    json '.rounds[0].reason == "precision" and .rounds[0].plan.title != .rounds[1].plan.title'
    json '.rounds[0].failed_attempts | length == 2 and all(.reason == "precision" and .message != null)'
    assert_regex "$stderr" "trying other values"
    assert grep -q '^- Attempt 2 (Set TILE.*failed' "$SUMMARY"
    assert jq -e '[.rounds[].proposal.idea] | (unique | length) == length' \
        .optim/runs/blend/1/run.json
    git merge -q --ff-only optim/blend/1/result
    optim 0 verify blend
}

@test "a report that optim did not write is saved before it is replaced" {
    echo "My own notes." >"$SUMMARY"
    optim 0 run blend --rounds 0
    assert_line --index 0 --partial "nothing worth keeping"
    assert grep -rqx "My own notes." .optim/saved
}

@test "a record of a newer or damaged format is refused, and a new run goes on after it" {
    optim 0 run blend --rounds 0
    edit .optim/runs/blend/1/run.json '2s/1/99/'
    optim 2 log blend --json
    json '.error.message | contains("newer optim")'
    echo '{"format_version": 1}' >.optim/runs/blend/1/run.json
    optim 2 log blend --json
    json '.error.message | contains("damaged")'
    optim 0 run blend --rounds 0 --resume --json
    json '.run == 2'
}

@test "a record of format 1 opens whole" {
    mkdir -p .optim/runs/blend/1
    cp "$TESTS/fixtures/records/format-1.json" .optim/runs/blend/1/run.json
    optim 0 log blend --json
    json '[.rounds[].reason] == ["faster", "precision"] and (.cases | length) == 3'
    json '(.speedup - .rounds[0].speedup | fabs) < 1e-9 and .speedup > 1.5'
    optim 0 log blend --verbose
    assert_line --partial "TILE = 4096"
}

@test "a record of format 2 opens whole, with its measured and its simulated times apart" {
    mkdir -p .optim/runs/blend/2
    cp "$TESTS/fixtures/records/format-2.json" .optim/runs/blend/2/run.json
    optim 0 log blend --json
    json '.simulated == false and .confirms == 1 and [.rounds[].reason] == ["regression", "faster"]'
    json '1 < .speedup_low and .speedup_low < .speedup and .speedup < .speedup_high'
    json '.cases | length == 3 and all(.reference_us > 0 and .baseline_us != .simulated_baseline_us)'
    optim 0 log blend --verbose
    assert_line --partial "CANN 8.1.RC1"
}
