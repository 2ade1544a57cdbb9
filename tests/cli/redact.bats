#!/usr/bin/env bats
# --redact, at each place where words leave the program.
# shellcheck disable=SC2154

load common
load ../card/sshd

teardown() {
    sshd_stop "$BATS_TEST_TMPDIR/sshd"
}

@test "an error and its JSON name no path, also when the command line is wrong" {
    optim 2 verify "$OP" --cases "$BATS_TEST_TMPDIR/the cases of li/x.jsonl" --json --redact
    json '.error.message == "there is no cases file <path>/x.jsonl"'
    assert_equal "$stderr" 'optim: there is no cases file <path>/x.jsonl'
    optim 2 /home/li/run --redact
    [[ $stderr == *'<path>'* && $stderr != */home/li* ]]
}

@test "a report names no path, and only when asked" {
    optim 0 example "$BATS_TEST_TMPDIR/plain"
    assert_output --partial "$BATS_TEST_TMPDIR"
    optim 0 example "$BATS_TEST_TMPDIR/shared" --redact
    assert_output --partial '<path>'
    refute_output --partial "$BATS_TEST_TMPDIR"
}

@test "a failed login names neither the alias, nor the user and the address behind it" {
    sshd_start "$BATS_TEST_TMPDIR/sshd"
    sed -i 's/^Host card/Host lab-box7\nUser zhangsan/' "$BATS_TEST_TMPDIR/sshd/config"
    echo "npu: {ssh: lab-box7, ssh_options: [-F, '$BATS_TEST_TMPDIR/sshd/config']}" >optim.yaml
    optim 3 env --json
    [[ $stderr == *lab-box7*zhangsan@127.0.0.1* ]]
    optim 3 env --json --redact
    json '.error.message | contains("<user>@<host>: Permission denied")'
    [[ ! $output$stderr =~ lab-box7|zhangsan|127\.0 ]]
}
