#!/usr/bin/env bats
# optim rules, and a team's own rules in a review and in the gate.
# shellcheck disable=SC2154

load common

# team_rule STAGE: the rule of the manual, in that stage.
team_rule() {
    mkdir -p optim-rules
    awk '/^# optim-rules\/no-printf.yaml/ {on = 1} /^```$/ {on = 0} on' "$TESTS/../docs/rules.md" |
        sed "s/^stage: api/stage: $1/" >optim-rules/no-printf.yaml
}

add_printf() {
    edit "$KERNEL" '0,/^\( *\)\(AscendC::\)\?DataCopy/s//\1printf("x"); '"$1"'\n&/'
}

@test "the rules are listed and explained outside any project, in both languages" {
    optim 0 -C "$TMPDIR" rules
    assert_output --partial "Stage 5: pipeline"
    optim 0 -C "$TMPDIR" rules guards --json
    json 'all(.rules[]; .stage == "guards") and any(.rules[]; .id == "G7")'
    optim 0 -C "$TMPDIR" rules 5.2 --json
    json '.rules[0] | .id == "5.2" and .why != null and any(.examples[]; .must_match)'
    optim 0 -C "$TMPDIR" rules g7 --lang zh
    assert_output --partial "被拒绝的示例"
    optim 2 -C "$TMPDIR" rules 5,2
    [[ $stderr == *"did you mean 5.2"* ]]
    optim 2 -C "$TMPDIR" rules --test
}

@test "a team's rule is listed, tested, found, suppressed and turned off" {
    team_rule api
    optim 0 -C csrc/ops/blend rules api --json
    json '.rules[-1] | .id == "no-printf" and .file == "optim-rules/no-printf.yaml"'
    optim 0 rules --test --json
    json '.passed and .examples_run == 3'

    add_printf ""
    optim 1 review "$OP" --static --strict --only no-printf --json
    json ".findings[0] | .rule == \"no-printf\" and .line == $(line_of "$KERNEL" printf)"
    edit "$KERNEL" 's|printf("x");|& // optim-ignore no-printf: a trace|'
    optim 0 review "$OP" --static --strict --only no-printf

    echo 'rules: {tune: {no-printf: off}}' >>optim.yaml
    optim 0 review "$OP" --static --json
    json 'any(.notes[]; . == "optim.yaml turns off no-printf.") and all(.clean[]; . != "no-printf")'

    edit optim-rules/no-printf.yaml 's/(printf|/(puts|/'
    optim 1 rules --test --json
    json '.failures | length == 1 and .[0].message == "nothing is found"'
}

@test "a bad rule file stops a review, at its line" {
    team_rule final
    optim 2 review "$OP" --static --json
    json ".error | .file == \"optim-rules/no-printf.yaml\" and
        .line == $(line_of optim-rules/no-printf.yaml final)"
}

@test "a team's guard refuses a change that waives it, and one that removes it" {
    team_rule guards
    commit
    add_printf '\/\/ optim-ignore no-printf'
    try 1
    json '.reason == "guard" and (tostring | contains("no-printf"))'
    edit optim-rules/no-printf.yaml 's/(printf|/(puts|/'
    try 1
    json '.reason == "guard" and (tostring | contains("G7"))'
}
