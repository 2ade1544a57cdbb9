#!/usr/bin/env bats
# The card beyond ssh and in a container, and runs that lose it half-way.
# shellcheck disable=SC2154
load on_card

RUN=(run blend --rounds 1 --budget 2 --json)

# This machine loses its torch_npu, so that only a process at the far place can work.
move_card_beyond_ssh() {
    sshd_start "$BATS_TEST_TMPDIR/sshd" "PATH=$PATH" "PYTHONPATH=$PYTHONPATH" \
        "STANDIN_SOC=$STANDIN_SOC" "STANDIN_NPUS=0" "STANDIN_CONTAINERS=$CARD/containers"
    ln -s "$HOME/Ascend" "$BATS_TEST_TMPDIR/sshd/home/"
    configure "npu: {ssh: card, ssh_options: [-F, $BATS_TEST_TMPDIR/sshd/config]${1:+, $1}}"
    unset PYTHONPATH
}

move_card_into_container() {
    export STANDIN_CONTAINERS=$CARD/containers
    mkdir "$STANDIN_CONTAINERS"
    printf '%s=%q\n' PATH "$PATH" PYTHONPATH "$PYTHONPATH" HOME "$HOME" TMPDIR "$TMPDIR" \
        STANDIN_SOC "$STANDIN_SOC" >"$STANDIN_CONTAINERS/ascend.env"
    PYTHONPATH=/nowhere
}

resumes_to_a_gain() {
    on_card 0 "${RUN[@]}" --resume
    json '.run == 1 and .simulated == false and [.rounds[].decision] == ["kept"] and .speedup > 2'
    assert git fsck --strict
}

@test "a change is judged over ssh, with one login" {
    rare
    move_card_beyond_ssh
    try_on_card 0 slower=0.5
    json '.speedup > 1.9 and .speedup < 2.1'
    assert_equal "$(sshd_logins "$BATS_TEST_TMPDIR/sshd")" 1
}

@test "a container is used by name, with CANN in the newer layout and the chosen device" {
    rare
    rm -r "$HOME/Ascend"
    card_cann "$HOME/Ascend" 8.5.0
    card_set devices=2
    move_card_into_container
    STANDIN_NPUS='0 1' on_card 0 bench blend --container ascend --device 1
    assert_output --partial 8.5.0
    assert_output --partial ascend
    assert_equal "$(card_events start | cut -d' ' -f2 | sort -u)" 1
}

@test "a hung kernel in a container beyond ssh is ended there" {
    full
    move_card_into_container
    move_card_beyond_ssh 'container: ascend'
    card_set hang
    on_card 1 verify blend --timeout 5 --json
    json 'any(.faults[]; .kind == "timeout")'
}

@test "a dropped connection stops the run, which resumes to its result" {
    rare
    move_card_beyond_ssh
    card_set "$CHANGED" hang once_profiled
    "$OPTIM" "${RUN[@]}" --yes --timeout 500 >../dropped.json 2>../dropped.log 3>&- &
    PATIENCE=500 eventually test -s "$STANDIN_STATE/hung" -o -s ../dropped.json
    sshd_cut "$BATS_TEST_TMPDIR/sshd"
    wait $! && fail "the run went on"
    assert_equal "$?" 3
    eventually nothing_is_left
    card_set
    resumes_to_a_gain
}

@test "a hang that takes the card with it stops the run, which resumes once the card is back" {
    rare
    card_set "$CHANGED" hang dead_after_hang
    on_card 3 "${RUN[@]}" --timeout 5
    json '.error.message | contains("507033")'
    card_set
    resumes_to_a_gain
}

@test "Ctrl-C ends a hung kernel's process, and the run resumes" {
    full
    card_set "$CHANGED" hang
    env --default-signal=INT "$OPTIM" "${RUN[@]}" --yes --timeout 500 >../stopped.json \
        2>../stopped.log 3>&- &
    PATIENCE=500 eventually test -s "$STANDIN_STATE/hung" -o -s ../stopped.json
    kill -INT $!
    wait $! && fail "the run went on"
    assert_equal "$?" 130
    eventually nothing_is_left
    card_set
    resumes_to_a_gain
}
