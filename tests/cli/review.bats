#!/usr/bin/env bats
# optim review, as the user meets it. Each rule's own behaviour is in its examples.
# shellcheck disable=SC2154,SC2016
load common

# The project's kernel has single buffers, which its source shows.
review() {
    optim "$1" review --only 5.2 "${@:2}"
}

# sarif FILTER: the last output is one log with one run, of which FILTER holds.
sarif() {
    jq -se "length == 1 and (.[0] | .version == \"2.1.0\" and (.runs | length) == 1
        and (.runs[0] | $1))" <<<"$output" >/dev/null || fail "not ($1): $output"
}

# A second operator, which is not registered.
add_operator() {
    cp -r csrc/ops/blend "csrc/ops/$1"
    rm -r "csrc/ops/$1/test"
    sed -i 's/blend/other/g' "csrc/ops/$1"/op_*/blend.cpp
}

write_profile() {
    printf '%s\n' \
        'Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Num,aiv_scalar_ratio,aiv_mte2_ratio' \
        'fill,Fill,AI_VECTOR_CORE,100,900,48,0.1,0.95' \
        "$1,$1,AI_VECTOR_CORE,1000,123.25,32,0.9,0.25" >../kernel_details.csv
}

@test "a static review needs no cases, git or compiler, and writes nothing" {
    rm -rf .git csrc/ops/blend/test
    touch ../before
    PATH=/nowhere HOME=$TMPDIR OPTIM_CACHE_DIR=$TMPDIR/cache run "$OPTIM" review blend --static --json
    json '.static and .why_static == null and .bottleneck == null and .findings != []'
    assert_equal "$(find . "$TMPDIR" -newer ../before)" ""
}

@test "a finding has its code, its other places, its fix and its page" {
    line=$(line_of "$KERNEL" 'InitBuffer(xQueue')
    review 0 blend --static --json
    json ".findings[0] | .rule == \"5.2\" and .file == \"$KERNEL\" and .line == $line
        and (.excerpt | contains(\"InitBuffer(xQueue\")) and [.also[].line] == [$line + 1, $line + 2]
        and .expected_speedup == null and .basis == null and .fixable
        and (.page | startswith(\"docs/rules/pipeline.md#52\")) and .title != \"\" and .advice != \"\""
    review 0 blend --static
    assert_line --regexp "^1\. \[5\.2\] .*, at $KERNEL:$line$"
    assert_line "       $line | pipe.InitBuffer(xQueue, BUFFER_NUM, TILE * sizeof(T));"
    assert_line --partial 'Expected gain: unknown. optim has a fix to try: `optim run blend --only 5.2`.'
    review 0 blend --static --lang zh
    assert_line --partial "预期收益：未知。"
    refute_output --regexp '\{[a-z]+\}'
}

@test "an excerpt cannot drive the terminal" {
    edit "$KERNEL" 's/InitBuffer(xQueue.*/& \/\/ \x1b[2J `a` | \xd6\xd0\r/'
    review 0 blend --static
    assert_line --partial '//  [2J `a` | 中'
    refute_output --regexp $'[\e\r]'
}

@test "what is negligible or suppressed is counted, and shown on request" {
    review 1 blend --static --strict
    optim 0 review blend --static --only 5.2 --skip 5.2 --strict
    # A rule that --only names is never minor.
    optim 0 review blend --static --json
    others=$(jq -r '[.findings[].rule, .clean[], .not_applicable[], .unknown[]] - ["5.2"] | join(",")' <<<"$output")
    echo 'rules: {tune: {5.2: {minor: true}}}' >optim.yaml
    optim 0 review blend --skip "$others" --static --strict
    assert_line 'Not shown: 1 negligible, 0 suppressed. `--all` shows them.'
    assert_line "- Found, but negligible: 5.2"
    refute_output --partial InitBuffer
    optim 1 review blend --skip "$others" --static --strict --all
    assert_line --partial "| pipe.InitBuffer(xQueue"
    optim 0 review blend --skip "$others" --static --json
    json '.findings == [] and .negligible[0].rule == "5.2" and .clean == [] and .unknown == ["5.2"]'
    optim 0 review blend --skip "$others" --static --sarif
    sarif '.results == []'
    optim 0 review blend --skip "$others" --static --sarif --all
    sarif '[.results[].level] == ["note"]'

    rm optim.yaml
    edit "$KERNEL" '1i // optim-ignore-file 5.2: the UB is full'
    review 0 blend --static --strict --all
    assert_line "   Reason given: the UB is full"
    review 0 blend --static --json
    json '.findings == [] and .suppressed[0].reason == "the UB is full"'
    review 0 blend --static --sarif
    sarif '.results[0].suppressions == [{kind: "inSource", justification: "the UB is full"}]'
}

@test "broken guards, and a design.md that the code has left, are shown and fail nothing" {
    edit "$KERNEL" 's/DataCopyPad(a, xGm\[at\], bytes, noPad)/DataCopy(a, xGm[at], count)/'
    printf '%s\n' '## UB allocation' '| Buffer | Size | Count |' '|---|---|---|' \
        '| xQueue | TILE * sizeof(T) | 2 |' '| yQueue | TILE * sizeof(T) | 1 |' \
        '| zQueue | TILE * sizeof(T) | 1 |' >csrc/ops/blend/design.md
    review 0 blend --static --strict --skip 5.2
    assert_line --partial "[G3] "
    assert_line --partial "| DataCopy(a, xGm[at], count);"
    assert_line --partial "design.md and the code disagree"
    review 0 blend --static --json
    json ".disagreements[0] | .topic == \"slots\" and .design.line == 4 and .code.file == \"$KERNEL\""
    json '.disagreements[0].message as $message | any(.notes[]; . == $message)'
}

@test "a review falls back to the source where the simulator cannot go, and says why" {
    add_operator other
    review 1 other --json --strict
    json '.static and (.why_static | contains("not registered")) and .findings[0].rule == "5.2"'
    review 0 other
    assert_line --regexp "^The operator could not be simulated, .*not registered"
    assert_line --partial "optim has a fix, but cannot try it"
}

@test "no compiler, or a source that does not compile, is an error that points to --static" {
    echo "compiler: /nowhere/g++" >optim.yaml
    review 3 blend --json
    json '.error.message | contains("/nowhere/g++") and contains("--static")'
    rm optim.yaml
    edit "$KERNEL" '1i #include "a_mistyped_header.h"'
    review 2 blend --json
    json ".error | .file == \"$KERNEL\" and .line == 1 and (.message | contains(\"--static\"))"
}

@test "a flawed cases file is an error, and no reason to fall back" {
    echo '{"inputs": [' >>"$CASES"
    review 2 blend --json
    json ".error.file == \"$CASES\" and .error.line == 4"
}

@test "a case that fails is named, and one that is too large leaves the source" {
    rm "$REFERENCE"
    edit "$CASES" '1s/\[8,1024\]/[8,512]/'
    review 0 blend --json
    json '.static == false and (.failure | contains("refuses case 0")) and .bottleneck.cases == 2'
    json '.findings[0] | (.message | test("case [12]")) and .fix_speedup == null'
    review 0 blend
    refute_line --regexp '^ *0 +\['
    assert_line --regexp '^ *2 +\['
    edit "$CASES" '1s/\[8,[0-9]*\]/[65536,65536]/g'
    review 0 blend --json
    json '.static and (.why_static | contains("size limit"))'
}

@test "a simulated review opens with its bottleneck, after a measured one if there is one" {
    write_profile blend
    review 0 blend --from ../kernel_details.csv --json
    json '.simulated and (.bottleneck | .simulated and .above_floor > 2 and .near_limit == false)'
    json '.measured | .simulated == false and .total_us == 123.25 and .bottleneck.kind == "scalar_bound"'
    json '.findings[0] | .simulated and .expected_speedup >= .fix_speedup and .fix_speedup > 1.03'
    review 0 blend --from ../kernel_details.csv
    assert_line --index 1 "Measured on a card. Bottleneck: the scalar unit (inferred)"
    assert_output --regexp 'median: 123\.25 us.*Simulated \(Ascend910B1\).The largest cost is .*\[8, 1024\]'
    assert_line --regexp 'Expected gain: [0-9.]+x for the whole operator \(simulated, by '
}

@test "a profile of something else is never taken for the operator's" {
    write_profile other
    review 2 blend --static --from ../kernel_details.csv --json
    json '.error.message | contains("holds blend") and contains("fill")'
    review 2 --static --from nowhere.csv
    add_operator other
    review 0 --static --from ../kernel_details.csv --json
    json '[.operators[] | [.op, .measured.total_us]] == [["blend", null], ["other", 123.25]]'
}

@test "with no operator named, all are reviewed, and one that fails is counted" {
    add_operator other
    add_operator third
    echo 'operators: {third: {cases: nowhere.jsonl}}' >optim.yaml
    review 0 --static --json
    json '.reviewed == 2 and .failed == 1 and .static and (.operators[2].error.file == "optim.yaml")'
    json '[.findings[] | [.op, .rule]] == [["blend", "5.2"], ["other", "5.2"]]'
    json '.clean + .not_applicable + .unknown == []'
    review 0 --static
    assert_line "Operators reviewed: 2 of 3. Findings: 2"
    assert_line --regexp "^- .*third was not reviewed: optim.yaml:1: "
    review 0 --static --sarif
    sarif '.invocations[0] | .executionSuccessful == false and .toolExecutionNotifications[-1].level == "error"'
    mkdir csrc/more
    cp -r csrc/ops/other csrc/more/
    review 0 --static
    assert_line --regexp "^csrc/more/other +source only +1 "
    review 1 --static --skip 5.2 --strict
    optim 2 review --static --only 9.9
    optim 2 review --cases "$CASES"
    optim 2 -C "$TMPDIR" review --json
    json '.error.message | contains("no operator to review")'
}

@test "SARIF has rules, regions, related places, and fingerprints that outlast an edit" {
    line=$(line_of "$KERNEL" 'InitBuffer(xQueue')
    review 1 blend --static --sarif --strict
    sarif '.tool.driver.name == "optim" and .invocations[0].executionSuccessful'
    sarif '.tool.driver.rules[.results[0].ruleIndex] | .id == "5.2" and .help.text != ""'
    sarif ".results[0] | .level == \"warning\" and (.relatedLocations | length) == 2
        and (.locations[0].physicalLocation | .artifactLocation.uri == \"$KERNEL\"
            and .region.startLine == $line and (.region.snippet.text | contains(\"xQueue\")))"
    print=$(jq -c '.runs[0].results[0].partialFingerprints' <<<"$output")
    edit "$KERNEL" '1i // A new first line.'
    review 0 blend --static --sarif --lang zh
    sarif ".results[0].partialFingerprints | length == 1 and . == $print"
    review 0 -C .. --static --sarif
    sarif ".results[0].locations[0].physicalLocation.artifactLocation.uri
        == \"my%20project%20%E7%AE%97%E5%AD%90/$KERNEL\""
    review 2 blend --sarif --json
    review 2 blnd --sarif
    assert_output ""
}
