# shellcheck shell=bash disable=SC2034,SC2119,SC2120,SC2154
# What the tests on the stand-in card share. Each starts in the small project, which has a build.sh
# here, on a machine that has the card.
load common
load ../card/card
load ../card/sshd

PROFILER_REPORT=csrc/ops/blend/test/blend_torch_npu_profiler_report.md
# For the card's `having`: builds whose tiles have been changed.
CHANGED='having=TILE.=.(?!256;)'

setup() {
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir "$TMPDIR"
    card_setup "$BATS_TEST_TMPDIR/card"
    new_project "$BATS_TEST_TMPDIR/my project 算子"
    card_project .
    make_project_cheap
    configure
}

# One dtype halves the precision cases; a crash on an empty tensor, or a reference, costs a process.
make_project_cheap() {
    edit "$HOST" 's/x.scalar_type() == at::kHalf || \(.*\), "blend: bad dtype"/\1 \&\& x.numel(), "blend: bad x"/'
    edit "$CASES" 's/float16/float32/g'
    rm "$REFERENCE"
}

# add_reference [LINE]: the operator's reference, below that line.
add_reference() {
    { echo "${1:-}" && cat "$TESTS/fixtures/cli/$REFERENCE"; } >"$REFERENCE"
    commit
}

teardown() {
    sshd_stop "$BATS_TEST_TMPDIR/sshd"
}

# Each process at the card imports torch, so a test says when it runs without --full:
# plain, always but in the sanitized build; rare, if the seed picks it; full, never.
plain() {
    [ "${OPTIM_SANITIZED:-0}" != 1 ] || full
}

rare() {
    plain
    sampled 14
}

full() {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
}

# configure [LINE...]: commits an optim.yaml with short measurements, and these lines.
configure() {
    printf '%s\n' "timing: {warmup: 2, samples: 4, sweeps: 4}" "$@" >optim.yaml
    commit
}

# on_card EXIT_CODE ARGUMENT...: as `optim`. However that ends, it must leave nothing behind.
on_card() {
    local before
    before=$(user_state)
    optim "$@" --yes
    assert_equal "$(user_state)" "$before"
    eventually nothing_is_left
}

# try_on_card EXIT_CODE [SETTING...]: tries the uncommitted edits, and a marker with the settings.
try_on_card() {
    card_mark "$KERNEL" "${@:2}"
    git diff >../change.diff
    git checkout -q .
    on_card "$1" try "$OP" --patch ../change.diff --json --backend npu
}

# bench_takes FACTOR [OPTION...]: the measured times are this multiple of the simulator's, from
# which the stand-in takes its time for a cold cache.
bench_takes() {
    local simulated
    optim 0 bench "$OP" --backend sim --soc 910b4 --json
    simulated=$(jq -c '[.cases[].latency_us]' <<<"$output")
    on_card 0 bench "$OP" --json "${@:2}"
    json '.backend == "npu" and .simulated == false and [.cases[].status] == ["pass","pass","pass"]'
    json "[[.cases[].latency_us], $simulated] | transpose | all(.[0] / .[1] / $1 - 1 | fabs < 0.05)"
}

# no_time_for SETTING...: bench gives no case of such an operator a time.
no_time_for() {
    card_set "$@"
    run --separate-stderr "$OPTIM" bench "$OP" --json --yes
    json '(.cases | length) == 3 and all(.cases[]; .status == "fail" and .latency_us == null)'
}

# eventually COMMAND...: waits for it to succeed. The limit only keeps a failure from hanging.
eventually() {
    local printed deadline=$((SECONDS + ${PATIENCE:-20}))
    until printed=$("$@"); do
        [ "$SECONDS" -lt "$deadline" ] || fail "never $*: $printed" || return
        sleep 0.05
    done
}

# Prints the scratch files, here and beyond sshd, and the live processes that have used the card.
nothing_is_left() {
    local pids
    pids=$(cut -d' ' -f2 "$STANDIN_STATE/log" | sort -u | paste -sd,)
    ! {
        find "$TMPDIR" "$BATS_TEST_TMPDIR/sshd/tmp" -mindepth 1 -maxdepth 1 2>/dev/null
        [ -z "$pids" ] || ps -o stat=,pid=,args= -p "$pids" | grep -v '^Z'
    } | grep .
}

# times_seen EVENT: how often the card has seen it.
times_seen() {
    card_events "$1" | wc -l
}

# The last `try` was reverted for one of these reasons, and its result is still the baseline.
reverted_for() {
    json ".decision == \"reverted\" and (.reason | test(\"^($1)\$\"))"
    assert_equal "$(git diff "optim/$OP/1/baseline" "optim/$OP/1/result")" ""
}

# log_says TEXT: the last run's summary holds it.
log_says() {
    optim 0 log "$OP"
    assert_output --partial "$1"
}
