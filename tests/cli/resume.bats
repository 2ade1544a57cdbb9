#!/usr/bin/env bats
# A run that is stopped resumes to the result of an undisturbed one.
load common

RUN=(run blend --rounds 2 --budget 2 --json --quiet)
# Commits carry the time of day.
TIMELESS='del(.rounds[].commit)'

# start_until STATE: starts a run, and pauses it once its journal has come to STATE or beyond
# (or to one of $STATES).
start_until() {
    local states=(next_round change guards build precision performance keep review_again report "done")
    local later
    later=${STATES:-$(printf '%s\n' "${states[@]}" | sed -n "/^$1\$/,\$p" | paste -sd '|')}
    # One that recalled its results could be over before it is caught.
    RUN+=(--timeout "$(fresh_timeout)")
    env --default-signal=INT "$OPTIM" "${RUN[@]}" >../interrupted.json 2>/dev/null 3>&- &
    pid=$!
    until grep -qsE "^	\"state\":	\"($later)\"" .optim/runs/blend/1/run.json; do
        kill -0 "$pid"
    done
    kill -STOP "$pid"
}

# resumes_after SIGNAL STATE EXIT_CODE
resumes_after() {
    cp -r . ../undisturbed
    optim 0 -C ../undisturbed "${RUN[@]}"
    expected=$(jq "$TIMELESS" <<<"$output")
    before=$(user_state)
    start_until "$2"
    kill "-$1" "$pid"
    kill -CONT "$pid" 2>/dev/null || true
    wait "$pid" || assert_equal $? "$3"
    assert_equal "$(user_state)" "$before"
    optim 0 "${RUN[@]}" --resume
    assert_equal "$(jq "$TIMELESS" <<<"$output")" "$expected"
    assert_equal "$(git diff optim/blend/1/baseline optim/blend/1/result)" \
        "$(git -C ../undisturbed diff optim/blend/1/baseline optim/blend/1/result)"
    assert git fsck --strict
}

@test "Ctrl-C exits with 130, and the run resumes" {
    resumes_after INT precision 130
    assert jq -e '.error.message == "interrupted"' ../interrupted.json
}

@test "killed while it searches" {
    sampled 3
    resumes_after KILL change 137
}

@test "killed at the guards" {
    sampled 3
    resumes_after KILL guards 137
}

@test "killed while it builds" {
    sampled 3
    resumes_after KILL build 137
}

@test "killed while it times" {
    sampled 3
    resumes_after KILL performance 137
}

@test "killed while it keeps a round" {
    sampled 3
    resumes_after KILL keep 137
}

@test "a resumed run keeps its chip, and sweeps up after the killed one" {
    RUN+=(--soc 910b3)
    start_until next_round
    kill -KILL "$pid"
    wait "$pid" || true
    optim 0 run blend --resume --rounds 0 --json
    json '.run == 1 and .soc == "Ascend910B3"'
    assert_equal "$(find "$TMPDIR" -maxdepth 1 -name 'optim-*')" ""
}

@test "an interrupted try loses none of the tries before it" {
    edit "$KERNEL" 's/TILE = 256/TILE = 512/'
    try 0
    edit "$HOST" 's/LEAST_SHARE = 4096/LEAST_SHARE = 2048/'
    git diff >../change.diff
    git checkout -q .
    RUN=(try blend --patch ../change.diff --json)
    STATES=precision start_until precision
    kill -KILL "$pid"
    wait "$pid" || true
    optim 0 "${RUN[@]}"
    json '.run == 1 and .round == 2'
}

@test "two runs on one operator exclude each other" {
    start_until next_round
    run "$OPTIM" run blend --json --quiet
    kill -KILL "$pid"
    assert_failure 3
    assert_output --partial "$pid"
}
