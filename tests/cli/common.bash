# shellcheck shell=bash disable=SC2034,SC2154
# What the command-line tests share. Each test starts in its own copy of a small project.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

TESTS=$(dirname "$BATS_TEST_DIRNAME")
OP=blend
HOST=csrc/ops/blend/op_host/blend.cpp
KERNEL=csrc/ops/blend/op_kernel/blend.cpp
CASES=csrc/ops/blend/test/blend_perf_cases.jsonl
REFERENCE=csrc/ops/blend/test/blend_reference.py
SUMMARY=csrc/ops/blend/test/blend_optim_summary.md
FASTER='s/TILE = 256/TILE = 4096/'

export LC_ALL=C GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
# A sanitizer's report must not pass for one of optim's own exit codes.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

new_project() {
    cp -r "$TESTS/fixtures/cli" "$1"
    cp -r "$TESTS/../examples/csrc/utils" "$1/csrc/"
    cd "$1" || return
    git init -q -b main
    commit
}

setup() {
    # The sanitized build is slow, so by default it takes a seeded eighth of these tests.
    if [ "${OPTIM_SANITIZED:-0}" = 1 ]; then
        sampled 8
    fi
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir "$TMPDIR"
    new_project "$BATS_TEST_TMPDIR/my project 算子"
}

# sampled N: without --full, runs one test in N, chosen by its name and OPTIM_TEST_SEED.
sampled() {
    local sum
    sum=$(cksum <<<"${OPTIM_TEST_SEED:-0} $1 $BATS_TEST_DESCRIPTION")
    [ -n "${OPTIM_TEST_FULL:-}" ] || [ $((${sum%% *} % $1)) -eq 0 ] || skip "runs with --full"
}

# A value for --timeout that no run has had. It is in the key of every result, so none is recalled,
# though the builds are.
fresh_timeout() {
    echo "$((1000 + SRANDOM % 900000)).$((SRANDOM % 1000))"
}

commit() {
    git add -A
    git commit -q -m "A change of the user's"
}

# optim EXIT_CODE ARGUMENT...: leaves stdout in $output and stderr in $stderr.
optim() {
    run --separate-stderr "$OPTIM" "${@:2}"
    [ "$status" -eq "$1" ] || fail "exit $status instead of $1: $output $stderr"
}

# json FILTER: the last output is one object, of which FILTER holds.
json() {
    jq -se "length == 1 and (.[0] | .format_version == 1 and ($1))" <<<"$output" >/dev/null ||
        fail "not ($1): $output"
}

# edit FILE SED_SCRIPT: fails if that changes nothing.
edit() {
    local before
    before=$(cksum <"$1")
    sed -i "$2" "$1"
    [ "$(cksum <"$1")" != "$before" ] || fail "'$2' does not change $1"
}

line_of() {
    grep -n -m 1 -F "$2" "$1" | cut -d: -f1
}

# try EXIT_CODE [OPTION...]: tries the uncommitted edits as a patch, on a clean tree.
try() {
    git diff >../change.diff
    git checkout -q .
    optim "$1" try "$OP" --patch ../change.diff --json "${@:2}"
}

# Everything of the user's that optim promises to leave alone.
user_state() {
    git rev-parse HEAD
    git symbolic-ref HEAD
    git for-each-ref refs/heads/main refs/stash
    cksum .git/index
    find . \( -name .git -o -name .optim \) -prune -o -type f ! -name '*_report.*' \
        ! -name '*_summary.md' -print0 | sort -z | xargs -0 cksum
}
