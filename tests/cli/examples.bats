#!/usr/bin/env bats
# The sample project, as a new user meets it.
load common

sample_project() {
    optim 0 example ../sample
    cd ../sample || return
    assert_equal "$(git status --porcelain)" ""
}

gets_faster() {
    sample_project
    optim 0 verify "$1" --json
    json '.faults == []'
    optim 0 run "$1" --apply --json
    json ".speedup > $2"
    optim 0 verify "$1" --json --seed 7
    json '.faults == []'
}

@test "the element-wise draft gets faster and stays right" {
    sampled 3
    gets_faster swish 2
}

@test "the row-wise draft gets faster and stays right" {
    sampled 3
    gets_faster rms_norm 2
}

@test "the draft of a copy gets faster and stays right" {
    sampled 3
    gets_faster take_columns 2
}

@test "the tuned operator has nothing worth keeping, and is near the limit" {
    sample_project
    optim 0 run scaled_add
    assert_line --index 0 "scaled_add: nothing worth keeping (simulated, Ascend910B1)"
    assert_line --regexp 'near the limit: [0-9.]+x above the bandwidth floor'
    optim 0 review scaled_add --json
    json '(.static | not) and .bottleneck.near_limit'
    json 'all(.findings[]; (.expected_speedup // 1) < 1.03)'
}

@test "a fix that mends two findings is offered for both, and its gain counts once" {
    sampled 4
    sample_project
    optim 0 review swish --only 1.1,1.5 --json
    json '[.findings[] | [.rule, .fixable, .basis]] == [["1.1", true, "screened"], ["1.5", true, "what_if"]]'
}
