#!/usr/bin/env bats
# `optim bench` on torch operators and demos, and `optim env --self-test`, on the stand-in card.
# shellcheck disable=SC2154

load common
load ../card/card

setup() {
    export TMPDIR=$BATS_TEST_TMPDIR/tmp HOME=$BATS_TEST_TMPDIR PATH=$TESTS/card/bin:$PATH
    mkdir "$TMPDIR" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

# Each test with a card imports torch several times, so just one of them runs by default.
with_card() {
    [ "${1:-}" = always ] || [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    card_setup "$BATS_TEST_TMPDIR/card"
    echo 'timing: {warmup: 1, samples: 4, sweeps: 2}' >optim.yaml
}

@test "without a card a torch operator gets the failure report, and never a simulated time" {
    optim 3 bench torch.softmax --shape 8x1024 --arg dim=-1 --json --yes
    json 'has("cases") | not'
    json '.error.message | contains("torch.softmax(x0, dim=-1)") and contains("[8, 1024]")'
    optim 3 bench torch.softmax --backend sim
    [[ $stderr == *"only be timed on a card"* ]]
}

@test "flags that contradict one another, and unusable demo files, are refused before any card" {
    : >empty.py
    optim 2 bench --demo empty.py
    [[ $stderr == *"empty.py: the demo is empty"* ]]
    optim 2 bench --demo absent.py
    printf '# \xb2\xe2\n' >gbk.py
    optim 2 bench --demo gbk.py
    [[ $stderr == *"not UTF-8"* ]]
    optim 2 bench --demo empty.py --shape 4
    optim 2 bench --shape 4
    echo '{"m": 16}' >cases.jsonl
    optim 2 bench torch.add --cases cases.jsonl --json
    json '.error.file == "cases.jsonl" and .error.line == 1'
}

@test "a torch operator is timed by name, with every result field, and leaves no file" {
    with_card always
    optim 0 bench softmax --shape 8x64 --dtype float32 --yes --json
    json '.op == "torch.softmax" and .backend == "npu" and .simulated == false'
    json '.cann_version == "8.1.RC1" and .torch_version and .torch_npu_version'
    json '.environment_kind == "host" and .environment_name and .method.regime == "eager"'
    json '.demo | contains("torch.softmax(x0, dim=-1)")'
    json '.cases | length == 1 and (.[0] | .status == "pass" and .latency_us > 0 and .samples == 4)'
    json '.cases[0] | .shapes == "[8, 64]" and .output_shapes == "[8, 64]"'
    [[ $stderr == *"torch.softmax(x0)"*"Environment:"*"torch.softmax(x0, dim=-1)"* ]]
    assert_equal "$(ls) $(ls -A "$TMPDIR")" "optim.yaml "
}

@test "the demo is shown before the question, and nothing is timed without a yes" {
    with_card
    optim 3 bench torch.abs --shape 8 </dev/null
    [[ $stderr == *"torch.abs(x0)"*"--yes"* ]]
    assert_equal "$(card_events profile)" ""
}

@test "arguments come from the operator's schema, or the missing flag is named" {
    with_card
    optim 0 bench repeat_interleave --dtype float32 --yes --lang zh
    assert_output --partial "torch.repeat_interleave(x0, repeats=2)"
    for field in "CANN 版本" "torch 版本" "torch_npu 版本" 测试环境 环境名称 测试方法 目标算子 \
        "tensor shape" "demo 代码" 性能数据; do
        assert_output --partial "$field"
    done
    optim 2 bench einsum --yes
    [[ $stderr == *"--arg equation=VALUE"* ]]
    optim 2 bench torch.sofmax --yes
    [[ $stderr == *"Did you mean torch.softmax"* ]]
    optim 2 bench torch.os.getpid --yes
}

@test "a misspelt argument is the user's mistake, and not the environment's" {
    with_card
    optim 2 bench torch.sum --shape 4x8 --arg dimm=1 --yes
    [[ $stderr == *"does not take these arguments"* ]]
}

@test "what is left open is chosen so that the operator runs: a dtype, or one of its bounds" {
    with_card
    optim 0 bench torch.clamp --shape 4x8 --yes --json
    json '.demo | contains("min=0.5")'
    optim 0 bench torch.fft.rfft --shape 4x6 --yes --json
    json '.cases[0].dtypes == "float32"'
}

@test "each line of a cases file is timed, and one that fails has no time" {
    with_card
    for size in 8 3; do
        echo '{"inputs": [{"name": "x", "dtype": "float32", "shape": [4, 8]},' \
            '{"name": "y", "dtype": "float32", "shape": ['$size']}, {"name": "alpha", "value": 2}]}'
    done >cases.jsonl
    optim 1 bench torch.add --cases cases.jsonl --yes --csv
    assert_output --regexp $'^case,status,latency_us\n0,pass,[0-9.]+\n1,fail,$'
}

@test "an operator that raises gets the failure report, with its demo and shapes" {
    with_card
    optim 3 bench torch.add --shape 4x8 --shape 3 --dtype float32 --yes --json
    json '.error.message | test("torch.add\\(x0, x1\\)[^$]*\\[4, 8\\], \\[3\\][^$]*must match")'
}

@test "a user's demo may be cases, a Model or a plain script" {
    with_card
    printf '%s\n' 'import torch' 'def case_twice(device):' '    x = torch.ones(5).to(device)' \
        '    return lambda: (x + x).abs()' >cases.py
    optim 0 bench --demo cases.py --yes --json
    json '.demo_form == "cases" and .cases[0].launches == 2 and .cases[0].shapes == "[5]"'
    printf '%s\n' 'import torch' 'class Model(torch.nn.Module):' '    def forward(self, x):' \
        '        return x[0].abs()' 'def get_inputs():' '    return [[torch.ones(6)]]' >model.py
    optim 0 bench --demo model.py --yes --json
    json '.demo_form == "inputs" and .cases[0].launches == 1'
    printf '%s\n' 'import sys, torch, torch_npu' 'def main():' '    x = torch.ones(7).npu()' \
        '    print(x.abs().shape)' 'if __name__ == "__main__":' '    sys.exit(main())' >plain.py
    optim 0 bench --demo plain.py --yes
    assert_output --partial "timed whole"
    assert_output --partial "[7]"
}

@test "a demo that cannot be timed says why" {
    with_card
    printf 'import torch\nx = (\n' >broken.py
    optim 2 bench --demo broken.py --yes --json
    json '.error.file == "broken.py" and .error.line == 2'
    printf 'def helper(x):\n    return x\n' >idle.py
    optim 2 bench --demo idle.py --yes
    [[ $stderr == *"def case(device)"* ]]
    printf 'import torch\ntorch.ones(4).abs()\n' >cpu.py
    optim 3 bench --demo cpu.py --yes
    [[ $stderr == *"launches nothing on the card"* ]]
}

@test "the self-test holds on a card that behaves as optim assumes" {
    with_card
    optim 0 env --self-test --yes --json
    json '.self_test | length == 17 and all(.status == "pass" and .seen != null)'
    assert_equal "$(ls -A "$TMPDIR")" ""
}

@test "the self-test names the assumption that fails, and what it could then not run" {
    with_card
    card_set no_csv
    optim 1 env --self-test --yes --json
    json '[.self_test[] | select(.status == "fail") | .id] == ["profiler"]'
    json '.self_test[] | select(.id == "graph") | .status == "not_run"'
}
