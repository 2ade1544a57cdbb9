#!/usr/bin/env bats
# The commands, on a machine that has the stand-in card.
# shellcheck disable=SC2154
load on_card

@test "run finds the card, keeps a measured gain and reports it beside the reference's time" {
    plain
    add_reference 'import torch'
    on_card 0 run blend --rounds 1 --budget 2 --json --lang zh
    json '.backend == "npu" and .soc == "Ascend910B4" and .simulated == false and .speedup > 1.3'
    json '[.rounds[].decision] == ["kept"] and (.cases | length) == 3'
    json 'all(.cases[]; .baseline_us > .optimized_us and .reference_us > 0)'
    assert_equal "$(card_events build | cut -d' ' -f2 | sort -u)" Ascend910B4
    assert_equal "$(card_events load | cut -d' ' -f2 | sort -u | wc -l)" 2
    assert_regex "$(head -n 1 "$SUMMARY")" '实测'
    assert grep -qF '| Case | Shape | DType | 自定义算子(us) | 标杆(us) | 加速比 |' \
        <(tr -s ' ' <"$PROFILER_REPORT")
    assert [ ! -e csrc/ops/blend/test/blend_simulator_report.md ]

    ran=$output
    seen=$(cksum <"$STANDIN_STATE/log")
    optim 0 log blend --json --lang zh
    assert_equal "$output" "$ran"
    optim 0 apply blend
    assert git diff --quiet optim/blend/1/result -- "$KERNEL"
    refute git diff --quiet HEAD -- "$KERNEL"
    assert_equal "$(cksum <"$STANDIN_STATE/log")" "$seen"
}

@test "a card that is held elsewhere stops the run, which spends no round and changes nothing" {
    for code in -8020 -8005; do
        STANDIN_SMI_ERROR=$code on_card 3 run blend --json
        json ".error.message | contains(\"$code\")"
    done
    assert_equal "$(git branch --list 'optim/*')$(git status --porcelain)" ""
    assert_equal "$(times_seen build)" 0
}

@test "nothing is built or measured before the user has agreed to the environment" {
    rare
    run --separate-stderr "$OPTIM" bench blend </dev/null
    assert_failure
    assert_regex "$stderr" '--yes'
    assert_equal "$(times_seen build) $(times_seen profile)" "0 0"
}

@test "a device that does not start gets the whole failure report, and no simulated stand-by" {
    rare
    card_set start_error=507033
    on_card 3 bench blend --json
    json '.error.message | contains("507033") and contains("8.1.RC1") and contains("2.1.0.post12")'
}

@test "bench gives the device's time with a cold cache, after the slow first launches" {
    rare
    card_set slower=2 slow_first=2
    bench_takes 2
    assert_equal "$(git status --porcelain)" ""
}

@test "verify judges by the card's results, which the simulator cannot vouch for" {
    rare
    add_reference
    card_mark "$KERNEL" wrong only=32768
    on_card 1 verify blend --backend npu --json
    json '.passed == false and .cases_run >= 30 and .oracle == "reference"'
    json '.cases_failed > 0 and .cases_failed < .cases_run'
}

@test "profile shows the card's own counters" {
    rare
    on_card 0 profile blend
    assert_output --partial measured
    assert_output --partial MTE2
    assert [ "$(times_seen profile)" -gt 0 ]
}

@test "a timeline beside the card's figures is the simulator's, and stands apart" {
    rare
    on_card 0 profile blend --case 1 --json
    json '.simulated == false and (.cases | length == 3 and all(has("lines") | not))'
    json '.simulation | .simulated and .soc == "Ascend910B4" and [.cases[].case] == [1]'
    assert grep -q "Simulated timeline of blend on Ascend910B4" .optim/profile/blend/timeline.svg
}

@test "a captured graph is timed on request, and the result names the regime" {
    rare
    bench_takes 1 --graph
    json '.method.regime == "graph"'
    assert [ "$(times_seen capture)" -ge 3 ]
}

@test "a torch_npu without graphs is not timed eagerly under that name" {
    full
    card_set no_graph
    on_card 3 bench blend --graph --json
    json '.error.message | test("graph"; "i")'
}

@test "the simulator, chosen beside a card, touches no card and calls nothing measured" {
    rare
    on_card 0 run blend --backend sim --rounds 1 --budget 2 --json
    json '.simulated and all(.cases[]; .reference_us == null)'
    assert_regex "$(head -n 1 "$SUMMARY")" 'simulated'
    assert [ ! -e "$PROFILER_REPORT" ]
    assert [ ! -s "$STANDIN_STATE/log" ]
}

@test "an operator that the simulator refuses is judged by the card alone" {
    full
    edit "$KERNEL" '2a #ifndef STANDIN_CARD\n#include "lib/matmul_intf.h"\nmatmul::Matmul<int> unit;\n#endif'
    commit
    optim 4 bench blend --backend sim
    edit "$KERNEL" "$FASTER"
    try_on_card 0
    json '.decision == "kept" and .speedup > 2'
}
