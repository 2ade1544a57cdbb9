#!/usr/bin/env bats
# optim compare, which needs no project.
# shellcheck disable=SC2154

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    table a.csv small,pass,100 large,pass,400
}

# table FILE ROW...
table() {
    printf '%s\n' case,status,latency_us "${@:2}" >"$1"
}

@test "cases are matched by name, and compared by their medians in one unit" {
    printf '%s\n' 'Case,Status,Latency (ms)' large,OK,0.05 small,Pass,0.05 small,Pass,0.001 \
        small,Pass,0.06 >b.csv
    optim 0 compare a.csv b.csv --json
    json '(.speedup - 4 | fabs) < 1e-9 and .speedup_low == null and .simulated == null'
    json '[.cases[] | [.case, .status, .speedup, .candidate_samples]] ==
          [["small", "pass", 2, 3], ["large", "pass", 8, 1]]'
    optim 0 compare a.csv b.csv
    assert_output --partial 'speed-up 4.00x'
    assert_output --partial 'simulated'
}

@test "a failing, skipped or missing case is never a gain" {
    for row in large,WA,1 large,pass,0 large,skip,1 other,pass,1; do
        table b.csv small,pass,50 "$row"
        optim 1 compare a.csv b.csv --json
        json '.speedup == null and .speedup_of_passing_cases == 2 and .reason == "lost_case"'
        json '.cases[1] | .case == "large" and .status != "pass" and .speedup == null'
    done
    optim 1 compare a.csv b.csv --lang zh
    assert_output --partial 'b.csv 中缺少用例 large'
}

@test "a case that the baseline fails has no speedup, and one that both skip is no failure" {
    table b.csv small,pass,100 large,fail,9000
    optim 1 compare b.csv a.csv --json
    json '.speedup == 1 and .cases[1].status == "no_baseline" and .cases[1].speedup == null'
    table b.csv small,pass,100 large,skip,
    optim 0 compare b.csv b.csv
    table b.csv large,skip,
    optim 1 compare b.csv b.csv --json
    json '.speedup == null'
}

@test "a better mean does not hide a slower case, by the limits of optim.yaml" {
    table b.csv small,pass,10 large,pass,440
    optim 1 compare a.csv b.csv
    assert_output --partial 'Case large is 10.0% slower'
    echo 'gate: {regression_percent: 15}' >optim.yaml
    optim 0 compare a.csv b.csv --json
    json '.speedup > 3 and (.cases | all(.regression | not))'
}

@test "enough rows give Welch's interval" {
    table a.csv x,pass,{98,99,100,101,102}
    table b.csv x,pass,{97,98,99,100,101}
    optim 0 compare a.csv b.csv --json
    json '(.speedup_low - 0.975 | fabs) < 0.003 and (.speedup_high - 1.046 | fabs) < 0.003'
    optim 0 compare a.csv b.csv
    assert_output --partial 'within the noise'
}

@test "a bad file is named, with its line" {
    table b.csv small,pass,1 large,pass,quick
    optim 2 compare a.csv b.csv --json
    json '.error.file == "b.csv" and .error.line == 3'
    optim 2 compare a.csv nowhere.csv
    optim 2 compare a.csv
}
