#!/usr/bin/env bats
# The operators that the timing model is fitted to. Their published shapes are too large for a test.

load common

# use OP: goes to a copy of the project, and keeps at most 5 rows of 26,112 in each of OP's cases.
use() {
    cp -r "$TESTS/../calibration" ../calibration
    cd ../calibration || return
    jq -c '(.inputs[].shape | select(. != null and . != [64, 64])) |=
           [([.[0], 5] | min), ([.[-1], 26112] | min)]' "csrc/ops/$1/test/$1_perf_cases.jsonl" |
        sort -u >../small.jsonl
}

verifies() {
    use "$1"
    optim 0 verify "$1" --cases ../small.jsonl --soc 910b4 --json
    json ".passed and .oracle == \"reference\" and .faults == [] and
          .cases_run >= $(wc -l <../small.jsonl)"
}

@test "every published time names a case of an operator, and an earlier row as its before" {
    cd "$TESTS/../calibration"
    local seen=" " id op case less before
    while IFS=, read -r id _ _ _ op case less _ before _; do
        local count
        count=$(wc -l <"csrc/ops/$op/test/${op}_perf_cases.jsonl")
        ((case < count && ${less:-0} < count)) || fail "$id names a case that $op lacks"
        [[ -z $before || $seen == *" $before "* ]] || fail "$id comes before $before"
        seen+="$id "
    done < <(tail -n +2 published.csv)
    [ "$seen" != " " ]
}

@test "every tiling of the calibration add is right" {
    sampled 8
    verifies tiled_add
}

@test "the calibration reads of a core's own rows have no fault" {
    sampled 8
    verifies read_tiles
}

@test "the calibration reads of a shared matrix have no fault" {
    sampled 8
    verifies read_shared
}

@test "the empty calibration launch has no fault" {
    sampled 8
    verifies empty_launch
}

@test "the calibration add is right in every placing among the banks" {
    sampled 8
    verifies bank_add
}

@test "every calibration sum is right" {
    sampled 8
    verifies short_sum
}

@test "every method of the calibration softmax is right" {
    sampled 8
    verifies row_softmax
}

@test "the calibration sigmoid is right in every dtype" {
    sampled 8
    verifies stream_sigmoid
}
