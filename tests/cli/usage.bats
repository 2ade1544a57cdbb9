#!/usr/bin/env bats
# Bad input: the contract's exit code, a message with the cause, and nothing lost.
# shellcheck disable=SC2154
load common

@test "help lists the commands, and a command's help its own options" {
    optim 0 --help
    assert_line --partial "review [<op>]"
    optim 0 try --help
    assert_line --partial "--patch FILE"
    refute_line --partial "--rounds"
}

@test "a slip in a command, an option or a rule gets a suggestion" {
    optim 2 revew blend --json
    json '.error.message | contains("Did you mean review?")'
    optim 2 run blend --round 2 --json
    json '.error.message | contains("--rounds")'
    optim 2 run blend --only 5.22 --json
    json '.error.message | contains("5.2")'
}

@test "a bad value is refused with what it may be" {
    optim 2 run blend --rounds many --json
    json '.error.message | contains("whole number")'
    optim 2 bench blend --soc 910z --json
    json '.error.message | contains("Ascend910B4")'
    optim 2 bench blend --lang fr --json
    json '.error.message | contains("en|zh")'
    optim 2 bench blend --rounds 2 --json
    json '.error.message | contains("does not take --rounds")'
    optim 2 bench blend --cases missing.jsonl --json
    json '.error.message | contains("missing.jsonl")'
}

@test "an unknown operator gets near names, on stderr" {
    optim 2 run blnd
    assert_output ""
    assert_regex "$stderr" "blend"
}

@test "a malformed case is named by its line, and nothing is written" {
    printf '\n{"inputs": [{"name": "x",\n' >>"$CASES"
    before=$(user_state)
    optim 2 run blend --json
    json ".error.file == \"$CASES\" and .error.line == 5"
    assert_equal "$(user_state)" "$before"
    assert_equal "$(git branch --list 'optim/*')" ""
}

@test "a case that the operator refuses stops a run at the case's line" {
    edit "$CASES" '2s/float32/int32/g'
    optim 2 run blend --json
    json '.error.line == 2 and (.error.message | contains("blend: bad dtype"))'
    optim 0 bench blend --json
    json '[.cases[].status] == ["pass", "skip", "pass"] and .cases[1].latency_us == null'
}

@test "a compile error is at the user's line" {
    edit "$KERNEL" 's/Add(c, a, b, count)/Add(c, a, b, cuont)/'
    optim 2 run blend --json
    json ".error.file == \"$KERNEL\" and .error.line == $(line_of "$KERNEL" cuont)"
    json '.error.message | contains("cuont")'
}

@test "an API that the simulator lacks is named, and a review falls back to the source" {
    edit "$KERNEL" 's/Add(c, a, b, count)/Mmad(c, a, b, count)/'
    optim 4 verify blend --json
    json ".error.line == $(line_of "$KERNEL" Mmad) and (.error.message | contains(\"Mmad\"))"
    optim 0 review blend --json
    json '.static and (.why_static | contains("Mmad"))'
}

@test "a kernel that crashes stops a run at its line" {
    edit "$KERNEL" 's|int64_t first = share \* GetBlockIdx()|& / (total % 1024)|'
    before=$(user_state)
    optim 1 run blend --json
    json ".error.line == $(line_of "$KERNEL" 'int64_t first')"
    optim 1 verify blend --json
    json '.passed == false and .faults[0].kind == "crash"'
    assert_equal "$(user_state)" "$before"
}

@test "a kernel that never ends is stopped" {
    edit "$KERNEL" 's/at += TILE/at += 0/'
    optim 1 verify blend --timeout 0.5 --json
    json ".faults[0].kind == \"timeout\" and .faults[0].file == \"$KERNEL\""
}

@test "a reference that raises is named by its line" {
    edit "$REFERENCE" 's/weight \* y/wieght * y/'
    optim 2 verify blend --json
    json ".error.file == \"$REFERENCE\" and .error.line == 2"
    json '.error.message | contains("NameError")'
}

@test "a reference whose imports no Python has is an unusable environment" {
    edit "$REFERENCE" '1i import a_module_that_nobody_has'
    optim 3 verify blend --json
    json '.error.message | contains("a_module_that_nobody_has")'
}

@test "a card is never imitated" {
    echo 'npu: {container_client: no-such-client}' >optim.yaml
    optim 3 bench blend --backend npu --json
    json '.error.message | contains("--backend sim")'
}

@test "no compiler is an unusable environment, which a static review does not need" {
    echo "compiler: /nowhere/g++" >optim.yaml
    optim 3 bench blend --json
    optim 0 review blend --static --json
    json '.static'
}

@test "a patch that does not apply is refused before anything is recorded" {
    edit "$KERNEL" "$FASTER"
    git diff | sed 's/TILE = 256/TILE = 512/' >../change.diff
    git checkout -q .
    optim 2 try blend --patch ../change.diff --json
    optim 2 log blend --json
    json '.error.message | contains("no run yet")'
}

@test "the sample project is never written over other files" {
    optim 2 example . --json
    json '.error.message | contains("in use")'
}
