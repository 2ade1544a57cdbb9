#!/usr/bin/env bats
# shellcheck disable=SC2154
# `optim calibrate` on the stand-in card.
load on_card

CALIBRATED=ascend910b4-calibrated

@test "calibrate measures optim's own operators, and a refit needs no card" {
    full
    # An installation whose operators have the stand-in's build, and only their cheapest rows.
    local prefix=$BATS_TEST_TMPDIR/prefix
    local own=$prefix/share/optim/calibration
    mkdir "$prefix"
    cp -r "$OPTIM" "$(dirname "$OPTIM")"/{share,libexec} "$prefix/"
    rm -r "$own/python"
    card_project "$own"
    sed -i -n '1p; /^empty-/p; /^bank-[12],/p' "$own/published.csv"
    card_set slower=1.5 noise=0.001

    OPTIM=$prefix/optim optim 0 calibrate --yes --json
    json ".soc == \"Ascend910B4\" and .file == \"$CALIBRATED.yaml\" and .method.samples == 4"
    json '(.rows | length) == 4 and all(.rows[]; .card_us / .before_us > 1.4)'
    json 'all(.rows[] | select(.family == "launch"); .after_us / .card_us - 1 | fabs < 0.05)'
    [ ! -e "$own/.optim" ]
    eventually nothing_is_left

    local fitted
    fitted=$(jq -c '[.constants[].value]' <<<"$output")
    OPTIM=$prefix/optim optim 0 calibrate --times $CALIBRATED.csv --dry-run --json
    json "[.constants[].value] == $fitted"
}

@test "a case that is wrong on the card is not timed, and a run there screens with the chip file" {
    full
    printf '%s\n' op,case blend,0 blend,1 blend,2 >mine.csv
    add_reference
    card_set wrong "only=$(jq -s '.[1].inputs[0].shape | reduce .[] as $n (1; . * $n)' "$CASES")"
    optim 1 calibrate mine.csv --yes --json
    json '[.rows[].card_us != null] == [true, false, true] and .rows[1].problem != null'

    card_set
    optim 0 run "$OP" --rounds 1 --soc $CALIBRATED.yaml --yes --json
    json ".backend == \"npu\" and (.simulated | not) and .chip_file == \"$CALIBRATED.yaml\""
    local screened
    screened=$(jq '.cases[0].simulated_baseline_us' <<<"$output")
    optim 0 bench "$OP" --backend sim --soc $CALIBRATED.yaml --json
    json ".cases[0].latency_us == $screened"

    edit $CALIBRATED.yaml 's/^name: .*/name: Ascend910B3/'
    optim 3 bench "$OP" --soc $CALIBRATED.yaml --yes
    [[ $stderr == *"the card is an Ascend910B4"* ]]
}

@test "an interrupted calibration keeps the times that it has" {
    full
    cp -r . ../second
    card_mark "../second/$KERNEL" hang
    printf '%s\n' id,project,op,case a,.,blend,0 b,../second,blend,0 >mine.csv
    env --default-signal=INT "$OPTIM" calibrate mine.csv --yes --timeout 500 2>../log 3>&- &
    local pid=$! code=0
    PATIENCE=500 eventually test -s "$STANDIN_STATE/hung" -o -e $CALIBRATED.csv
    kill -INT $pid
    wait $pid || code=$?
    assert_equal $code 130
    grep -q "stopped early.*$CALIBRATED.csv" ../log
    [ ! -e $CALIBRATED.yaml ]
    optim 0 calibrate --times $CALIBRATED.csv --json
    json '[.rows[].id] == ["a"]'
}
