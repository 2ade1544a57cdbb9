#!/usr/bin/env bats
# shellcheck disable=SC2154
# `optim calibrate` on times from elsewhere, and chip files.
load common

CALIBRATED=ascend910b1-calibrated.yaml

# slow_chip FILE: an Ascend910B1 whose launches take far longer.
slow_chip() {
    { cat "$TESTS/../simulator/chips/ascend910b1.yaml" &&
        echo "model: {launch_us: {value: 3, source: made up}}"; } >"$1"
}

# Writes times.csv, as if that chip had been measured.
measure_slow_chip() {
    slow_chip ../slow.yaml
    optim 0 bench "$OP" --soc ../slow.yaml --json
    jq -r '"op,case,card_us", (.cases[] | "blend,\(.case),\(.latency_us)")' <<<"$output" >times.csv
}

@test "a chip that is fitted to measured times gives those times, and calls them simulated" {
    sampled 4
    measure_slow_chip
    optim 0 calibrate --times times.csv --constants launch_us --json
    json ".file == \"$CALIBRATED\" and any(.rows[]; .before_us / .card_us < 0.9)"
    json '.constants[] | select(.key == "launch_us") | .calibrated and (.value / 3 - 1 | fabs) < 0.05'
    local fitted
    fitted=$(jq -c '[.rows[].after_us]' <<<"$output")

    echo "soc: $CALIBRATED" >optim.yaml
    optim 0 bench "$OP" -C csrc --json
    json ".soc == \"Ascend910B1\" and .simulated and .calibrated and .chip_file == \"$CALIBRATED\""
    json "[[.cases[].latency_us], $fitted] | transpose | all(.[0] / .[1] - 1 | fabs < 1e-6)"
    optim 0 bench "$OP"
    assert_output --partial "(simulated, Ascend910B1, calibrated)"
}

@test "calibrate replaces no file, and the same times give the same chip" {
    measure_slow_chip
    echo mine >$CALIBRATED
    optim 2 calibrate --times times.csv --out $CALIBRATED
    optim 0 calibrate --times times.csv --jobs 1
    assert_output --partial "optim run <op> --soc ascend910b1-calibrated-2.yaml"
    optim 0 calibrate --times times.csv --jobs 3 --out other.yaml
    assert_equal "$(cat $CALIBRATED)" mine
    cmp ascend910b1-calibrated-2.yaml other.yaml
}

@test "without a card, calibrate says what else to do and writes nothing" {
    optim 3 calibrate
    [[ $stderr == *--ssh*--times* ]]
    assert_equal "$(git status --porcelain)" ""
}

@test "a bad table is refused with its line and the cause" {
    local row
    for row in "blend,0,fast,|card_us" "blend,-1,5,|counted from 0" "blend,9,5,|there is no case 9" \
        "blend,1,5,910b4|one chip" "blend,0,5,|too" "blnd,1,5,|blend"; do
        printf '%s\n' op,case,card_us,soc blend,0,5, "${row%|*}" >times.csv
        optim 2 calibrate --times times.csv --json
        json ".error | .line == 3 and (.message | contains(\"${row#*|}\"))"
    done
}

@test "a row that cannot be simulated is left out, by name" {
    sampled 3
    measure_slow_chip
    edit "$CASES" '2s/float[0-9]*/int8/g'
    optim 1 calibrate --times times.csv --json
    json '[.rows[].problem != null] == [false, true, false] and .rows[1].after_us == null'
    grep -q 'blend-1.*left out' $CALIBRATED
}

@test "a run records its chip file, and does not go on under other constants" {
    sampled 3
    slow_chip card.yaml
    edit "$KERNEL" "$FASTER"
    git diff >../change.diff
    git checkout -q .
    optim 0 try "$OP" --patch ../change.diff --soc card.yaml --json
    json '.run == 1 and .chip_file == "card.yaml" and (.calibrated | not)'
    grep -qF "Ascend910B1, from a chip file" "$SUMMARY"
    grep -qF -e "--soc card.yaml" "$SUMMARY"

    edit card.yaml 's/value: 3/value: 4/'
    optim 0 try "$OP" --patch ../change.diff --soc card.yaml --json
    json '.run == 2'
}
