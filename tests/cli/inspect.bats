#!/usr/bin/env bats
# review, verify and bench.
# shellcheck disable=SC2154
load common

@test "a review ranks its findings, and accounts for every rule" {
    optim 0 -C csrc/ops/blend/op_kernel review blend --json
    json ".findings[0] | .expected_speedup > 1.5 and .file == \"$KERNEL\""
    json '[.findings[].expected_speedup | select(.)] | . == (sort | reverse)'
    rules=$(find "$TESTS/../rules" -name '[0-9]*.yaml' -printf '%f\n' | cut -d- -f1 | jq -Rnc '[inputs]')
    json "[.findings[].rule, .clean[], .not_applicable[], .unknown[]] | unique == ($rules | sort)"
    optim 1 review blend --strict --only 2.1 --json
    json '[.findings[].rule] | unique == ["2.1"]'
    assert_equal "$(git status --porcelain --ignored)" ""
}

@test "a sound operator passes thirty or more cases" {
    optim 0 verify blend --json
    json '.passed and .oracle == "reference" and .cases_run >= 30 and .cases_failed == 0'
    json '.distinct_shapes >= 20 and .faults == []'
}

@test "an operator that is right only on the user's own shapes fails" {
    edit "$HOST" 's|share = (total + blockDim - 1) / blockDim|share = total / blockDim|'
    optim 0 bench blend --json
    optim 1 verify blend --json
    json '.cases_failed > 0 and any(.faults[]; .kind == "unwritten_output" and .severity == "error")'
}

@test "a dtype that the host accepts is checked though no case has it" {
    edit "$HOST" 's/x.scalar_type() == at::kHalf ||/& x.scalar_type() == at::kBFloat16 ||/'
    optim 1 verify blend --json
    json '[.failures[].dtypes] | unique == ["bfloat16"]'
}

@test "without a reference, verify says that it shows faults only" {
    rm "$REFERENCE"
    optim 0 verify blend --json
    json '.passed and .oracle == "none"'
    edit "$KERNEL" 's/Add(c, a, b, count)/Add(c, a, c, count)/'
    optim 1 verify blend --json
    json 'any(.faults[]; .kind == "uninitialized")'
}

@test "a reference of nothing but NaN proves nothing" {
    edit "$REFERENCE" 's/return .*/return x * float("nan")/'
    edit "$KERNEL" 's/Add(c, a, b, count)/Duplicate(c, static_cast<T>(0.0f \/ 0.0f), count)/'
    optim 1 run blend --json
    json '.error.message | contains("no case proves anything")'
}

@test "make_inputs turns a case of the user's own form into arguments" {
    printf '{"n": 5000}\n{"n": 777}\n' >"$CASES"
    optim 2 bench blend --json
    json '.error.line == 1 and (.error.message | contains("make_inputs"))'
    cat >>"$REFERENCE" <<EOF
def make_inputs(case, rng):
    return rng.standard_normal(case["n"]), rng.standard_normal(case["n"]), 0.25
EOF
    optim 0 verify blend --json
    json '.cases_run >= 30 and .distinct_shapes == 2'
    assert_equal "$(find . -name __pycache__)" ""
}

@test "a reference may leave out an argument that is marked as written and is not" {
    edit csrc/register.cpp 's/Tensor y/Tensor(a!) y/'
    optim 0 bench blend --json
    json 'all(.cases[]; .verdict == "pass")'
}

@test "a reference in torch gets torch tensors" {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    printf 'import torch\ndef reference(x, y, w):\n    return torch.add(x, y, alpha=w)\n' >"$REFERENCE"
    optim 0 verify blend --json
    json '.oracle == "reference" and .cases_run >= 30'
}

@test "missing cases are generated once, for every dtype" {
    rm "$CASES"
    optim 0 bench blend --json
    json '(.cases | length) >= 8 and all(.cases[]; .status == "pass")'
    assert_equal "$(jq -r '.inputs[0].dtype' "$CASES" | sort -u | xargs)" "float16 float32"
    sed -i 1d "$CASES"
    optim 0 bench blend --json
    json '(.cases | length) == 7'
}

@test "an operator with a hazard on every shape still gets cases, which show it" {
    rm "$CASES"
    edit "$KERNEL" '/zQueue.EnQue/d; /zQueue.DeQue/d'
    optim 1 bench blend --json
    json '(.cases | length) == 8 and .cases[0].faults[0].kind == "pipe_hazard"'
}

@test "times are labelled, repeatable, and depend on the chip" {
    optim 0 bench blend --json
    json '.backend == "sim" and .simulated and .soc == "Ascend910B1"'
    json 'all(.cases[]; .latency_us > .floor_us)'
    first=$output
    optim 0 bench blend --json --jobs 1
    assert_output "$first"
    echo "soc: Ascend910B2" >optim.yaml
    optim 0 bench blend --json --soc 910b4
    json ".soc == \"Ascend910B4\" and .cases[0].latency_us > $(jq '.cases[0].latency_us' <<<"$first")"
    optim 0 bench blend --csv
    assert_line --index 0 "case,status,latency_us"
    assert_line --index 3 --regexp '^2,pass,[0-9]+\.[0-9]{3}$'
    assert_regex "$stderr" "Ascend910B2.*simulated"
}

@test "timing alone gives the same times, and says that it checked nothing" {
    optim 0 bench blend --json
    times=$(jq -c '[.cases[].latency_us]' <<<"$output")
    edit "$KERNEL" 's/Add(c, a, b/Sub(c, a, b/'
    optim 0 bench blend --timing-only --json
    json ".timing_only and [.cases[].latency_us] == $times"
    json 'all(.cases[]; .verdict == "not_run" and (.moved_data | not))'
    optim 0 bench blend --timing-only
    assert_output --partial "precision was not run"
    optim 0 bench blend --timing-only --csv
    assert_regex "$stderr" "precision was not run"
}

@test "timing alone makes the inputs for a kernel that they steer" {
    edit "$KERNEL" 's/Add(c, a, b/if (a.GetValue(0) > b.GetValue(0)) Add(c, a, b, 8); &/'
    optim 0 bench blend --json
    times=$(jq -c '[.cases[].latency_us]' <<<"$output")
    optim 0 bench blend --timing-only --json
    json "[.cases[].latency_us] == $times and all(.cases[]; .moved_data)"
}

@test "a wrong answer has no time" {
    edit "$KERNEL" 's/Add(c, a, b/Sub(c, a, b/'
    optim 1 bench blend --json
    json 'all(.cases[]; .status == "fail" and .latency_us == null)'
    optim 1 run blend --json
    json '.error.message | contains("the baseline fails case 0")'
    assert_equal "$(git branch --list 'optim/*')" ""
}
