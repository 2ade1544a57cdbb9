#!/usr/bin/env bats
# The card beyond ssh and in a container, and runs that lose it half-way.
# shellcheck disable=SC2154
load on_card

RUN=(run blend --rounds 1 --budget 2 --only 1.5 --json)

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

# start_until_hung ARGUMENT...: leaves optim, as $pid, waiting for a kernel that hangs.
start_until_hung() {
    env --default-signal=INT "$OPTIM" "$@" --yes --timeout 500 >../ended.json 2>../log 3>&- &
    pid=$!
    PATIENCE=500 eventually test -s "$STANDIN_STATE/hung" -o -s ../ended.json
}

ends_with() {
    local code=0
    wait "$pid" || code=$?
    assert_equal "$code" "$1"
    eventually nothing_is_left
}

resumes_to_a_gain() {
    on_card 0 "${RUN[@]}" --resume
    json '.run == 1 and .simulated == false and [.rounds[].decision] == ["kept"] and .speedup > 2'
    assert git fsck --strict
}

@test "the card is reached over ssh, with one login" {
    rare
    move_card_beyond_ssh
    bench_takes 1
    assert_equal "$(sshd_logins "$BATS_TEST_TMPDIR/sshd")" 1
}

@test "a conda environment is used with its own Python and torch" {
    full
    [ -n "${OPTIM_TEST_CONDA:-}" ] || skip "OPTIM_TEST_CONDA names no environment that has torch"
    bench_takes 1 --conda "$OPTIM_TEST_CONDA"
    json ".environment.python_version == \"$("$OPTIM_TEST_CONDA/bin/python" -V | cut -d' ' -f2)\""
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

@test "Ctrl-C ends a hung kernel's process in a container beyond ssh" {
    rare
    move_card_into_container
    move_card_beyond_ssh 'container: ascend'
    card_set hang
    start_until_hung bench blend --json
    kill -INT "$pid"
    ends_with 130
}

@test "a dropped connection stops the run, which resumes to its result" {
    full
    move_card_beyond_ssh
    card_set "$CHANGED" hang once_profiled
    start_until_hung "${RUN[@]}"
    sshd_cut "$BATS_TEST_TMPDIR/sshd"
    ends_with 3
    card_set
    resumes_to_a_gain
}

@test "a hang that takes the card with it stops the run, which resumes once the card is back" {
    full
    card_set "$CHANGED" hang dead_after_hang
    on_card 3 "${RUN[@]}" --timeout 10
    json '.error.message | contains("507033")'
    card_set
    resumes_to_a_gain
}
