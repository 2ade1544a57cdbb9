#!/usr/bin/env bats
# A msopgen operator on the stand-in card: its private install, and its aclnn interface.
# shellcheck disable=SC2034,SC2154
load common
load ../card/card
load ../card/msopgen

HOST=op_host/soft_shrink.cpp
KERNEL=op_kernel/soft_shrink.cpp
OP=SoftShrink
ON_CARD=(--backend npu --yes)

# Only sources, as the example has.
new_project() {
    cp -r "$TESTS/../examples/msopgen/soft_shrink" "$1"
    cd "$1" || return
    sed -i '/77777/!d; s/77777/7777/' test/*.jsonl
    echo 'timing: {warmup: 1, samples: 4, sweeps: 2}' >optim.yaml
    git init -q -b main
    commit
}

with_card() {
    card_setup "$BATS_TEST_TMPDIR/card"
    card_msopgen
}

with_card_if_full() {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    with_card
}

# refuses EXIT_CODE WORDS: nothing is measured, and the message has the words.
refuses() {
    optim "$1" bench . "${ON_CARD[@]}" --json
    json ".error.message | contains(\"$2\")"
    assert_equal "$(card_events profile)$(card_events builtin)" ""
}

@test "bare sources get a project, are installed privately and measured, and stay as they were" {
    sampled 4
    local before
    with_card
    before=$(user_state)
    optim 0 bench . "${ON_CARD[@]}" --json
    json '.backend == "npu" and .simulated == false and .cases[0].latency_us > 0'
    assert_equal "$(user_state)" "$before"
    assert_equal "$(card_events builtin)$(card_events leak)$(ls "$CARD_CANN/opp")" ""
    assert [ -n "$(card_events installed)" ]
    assert [ ! -e "$(card_events installed | cut -d ' ' -f 2)" ]
}

@test "a project's own build.sh builds for the card's chip, and a wrong kernel fails" {
    with_card_if_full
    card_msopgen_project .
    optim 0 verify . "${ON_CARD[@]}" --json
    json '.passed and .cases_run >= 30 and .oracle == "reference"'
    assert_equal "$(card_events build | cut -d ' ' -f 2 | sort -u)" ascend910b
    assert grep -q ascend310p CMakePresets.json
    edit "$KERNEL" 's/Sub(y, x, y/Add(y, x, y/'
    optim 1 verify . "${ON_CARD[@]}" --json
    json '.cases_failed > 0'
}

@test "a faster patch is kept on measured times" {
    with_card_if_full
    edit optim.yaml 's/4, sweeps: 2/10, sweeps: 10/'
    commit
    edit "$KERNEL" 's/TILE_LENGTH = 1024/TILE_LENGTH = 4096/'
    try 0 "${ON_CARD[@]}"
    json '.decision == "kept" and .speedup > 1'
    assert_equal "$(card_events installed | cut -d ' ' -f 2 | sort -u | wc -l)" 2
}

@test "a call can be captured in a graph" {
    with_card_if_full
    optim 0 bench . "${ON_CARD[@]}" --graph --json
    json '.cases[0].latency_us > 0'
    assert [ -n "$(card_events capture)" ]
}

@test "a patch that faults on the card alone is reverted" {
    with_card_if_full
    edit "$KERNEL" 's/TILE_LENGTH = 1024/TILE_LENGTH = 4096/'
    card_mark "$KERNEL" fault=507035
    try 1 "${ON_CARD[@]}"
    json '.reason == "fault"'
}

@test "every kind of input, attribute and output passes through aclnn" {
    with_card_if_full
    cp -r "$TESTS/fixtures/opdef/medley" ..
    cd ../medley
    optim 0 verify . "${ON_CARD[@]}" --json
    json '.passed and .cases_run >= 30 and .oracle == "reference"'
    assert_equal "$(card_events leak)" ""
}

@test "a call that the tiling function turns down is refused, in CANN's words" {
    with_card_if_full
    cp -r "$TESTS/fixtures/opdef/medley" ..
    cd ../medley
    edit test/medley_perf_cases.jsonl '1d; s/fancier/refuse/'
    optim 1 bench . "${ON_CARD[@]}"
    assert_line --regexp 'Case 0: .*status 561002.*no such mode'
    assert_equal "$(card_events profile)" ""
}

@test "without a reference the operator infers its shapes, and they are never guessed" {
    with_card_if_full
    rm test/*.py
    optim 0 bench . "${ON_CARD[@]}" --json
    json '.cases[0].status == "pass"'
    edit "$HOST" '/SetInferShape/d'
    optim 2 run . "${ON_CARD[@]}"
    assert_regex "$output$stderr" "the shape of the output 'y'.*\"outputs\""
}

@test "an OpDef that lacks the card's chip is told what to add, before any build" {
    with_card_if_full
    card_set soc=Ascend910_9382
    refuses 2 'AddConfig(\"ascend910_93\")'
    json ".error.file == \"$HOST\""
    assert_equal "$(card_events build)" ""
}

@test "a build that exits 0 after a compile error is a failure, whatever lies in build_out" {
    with_card_if_full
    card_msopgen_project .
    mkdir build_out
    echo 'exit 0' >build_out/custom_opp_old.run
    card_mark "$KERNEL" compile_error
    refuses 2 "undeclared identifier"
    json ".error.file == \"$KERNEL\" and .error.line == $(line_of "$KERNEL" compile_error)"
}

@test "a package without the operator's kernels is not called" {
    with_card_if_full
    STANDIN_PACKAGE=no_kernel refuses 2 "holds no kernel of SoftShrink for ascend910b"
}

@test "CANN's own operator of the same name is never called" {
    with_card_if_full
    STANDIN_PACKAGE=no_interface refuses 2 "does not call the one in"
}

@test "an installer that leaves another library stops on the hash" {
    with_card_if_full
    STANDIN_PACKAGE=old_library refuses 3 "libcust_opapi.so has the hash"
}

@test "an operator of a larger library is built by the settings, and installs nothing for others" {
    with_card_if_full
    card_msopgen_project .
    mv build.sh make_all.sh
    refuses 2 'npu: build:'
    cat >>optim.yaml <<'END'
npu:
  build: bash make_all.sh && bash build_out/*.run && mv build_out/*.run library.run
  wheel: library.run
END
    optim 0 bench . "${ON_CARD[@]}" --json
    json '.cases[0].status == "pass"'
    assert_equal "$(ls "$CARD_CANN/opp")" ""
}

@test "presets that are no JSON are reported at their line" {
    with_card_if_full
    card_msopgen_project .
    edit CMakePresets.json 's/"default",/"default"/'
    refuses 2 "not valid JSON"
    json '.error.file == "CMakePresets.json" and .error.line == 6'
}

@test "a stand-alone program is sent to the command back end, before any card is sought" {
    with_card
    cp -r "$TESTS/fixtures/program" ../program
    optim 2 bench ../program --backend npu --json
    json '.error.message | contains("--backend command")'
    assert_equal "$(card_events start)" ""
}

# chooses ARGUMENT...: runs the choice of an interface for Mix, with one output, among ./*.h.
chooses() {
    run env PYTHONPATH="$TESTS/../card/python" /usr/bin/python3 -BSc '
import pathlib, sys
from optim_card.aclnn_header import find_signature
name, parameters = find_signature(pathlib.Path("."), "Mix", sys.argv[1:], 1)
print(name, *(parameter.type for parameter in parameters))' "$@"
}

@test "the interface is the version that takes every argument, and never another operator's" {
    local end='const aclTensor *out, uint64_t *workspaceSize, aclOpExecutor **executor);'
    echo "aclnnStatus aclnnMixGetWorkspaceSize(aclTensorList *xRef, /* a, b */ $end" >aclnn_mix.h
    echo "aclnnStatus aclnnMixV1GetWorkspaceSize(aclTensorList *xRef,
              const aclScalarList *rowGainOptional, $end" >aclnn_mix_v1.h
    chooses x
    assert_output "aclnnMix aclTensorList* aclTensor*"
    chooses x row_gain
    assert_output "aclnnMixV1 aclTensorList* aclScalarList* aclTensor*"
    chooses x axis
    assert_output --partial "aclnnMix takes 2 inputs, attributes and outputs, but the OpDef has 3"
}

@test "a KernelBench Model is timed on the card, by the binding in optim.yaml" {
    with_card_if_full
    cat >test/soft_shrink_reference.py <<'END'
import torch
class Model(torch.nn.Module):
    def forward(self, values):
        return torch.nn.functional.softshrink(values, 0.5)
def get_inputs():
    return [torch.randn(7777)]
END
    echo '{"inputs": [{"name": "x", "type": "tensor", "dtype": "float32", "shape": [7777]}]}' \
        >test/soft_shrink_perf_cases.jsonl
    echo 'operators: {soft_shrink: {binding: {x: values, limit: "0.5"}}}' >>optim.yaml
    commit
    optim 0 run . "${ON_CARD[@]}" --rounds 1 --only 5.2 --json
    json '.cases[0].reference_us > 0'
}
