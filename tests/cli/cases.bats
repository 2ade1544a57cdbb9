#!/usr/bin/env bats
# shellcheck disable=SC2154
# Cases and references of a msopgen operator: a scalar kernel whose host infers no shape.
load common

HOST=op_host/project.cpp
KERNEL=op_kernel/project.cpp
CASES=test/project_perf_cases.jsonl
REFERENCE=test/project_reference.py

setup() {
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir "$TMPDIR"
    cp -r "$TESTS/fixtures/cases/project" "$BATS_TEST_TMPDIR/"
    cd "$BATS_TEST_TMPDIR/project" || return
}

slow() {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
}

use_model() {
    slow
    cp "$TESTS/fixtures/cases/model.py" "$REFERENCE"
    rm "$CASES"
}

state_outputs() {
    edit "$CASES" "s/}\$/, \"outputs\": $1}/"
}

# refuse_unless CONDITION
refuse_unless() {
    edit "$HOST" "s/^    ProjectTilingData tiling;/    if (!($1)) return ge::GRAPH_FAILED;\n&/"
}

@test "outputs have the reference's shapes, else those that the case states" {
    optim 0 bench project --json
    json '.cases[0] | .verdict == "pass" and .faults == []'
    rm "$REFERENCE"
    optim 1 bench project --json
    json 'any(.cases[0].faults[]; .kind == "unwritten_output")'
    state_outputs '[{"name": "y", "shape": [6, 3]}]'
    optim 0 bench project --json
    json '.cases[0].faults == []'
}

@test "an output that the operator lacks is an error at its case" {
    state_outputs '[{"shape": [6, 3]}, {"shape": [1]}]'
    optim 2 bench project --json
    json '.error.line == 1 and (.error.message | contains("does not have"))'
}

@test "stated outputs follow the inputs to other shapes and dtypes" {
    slow
    rm "$REFERENCE"
    state_outputs '[{"name": "y", "dtype": "float32", "shape": [6, 3]}]'
    optim 0 verify project --json
    json '.cases_run >= 30 and .distinct_shapes > 10 and .faults == []'
    # Its cost grows faster than its elements, so some shapes are too costly; none is a time-out.
    json '.cases_left_out > 0'
}

@test "an operator of one shape gets thirty cases, in every combination of dtypes" {
    refuse_unless 'x.GetDim(0) == 6 \&\& x.GetDim(1) == 5 \&\& w.GetDim(1) == 3'
    edit "$KERNEL" 's/float sum = /&sizeof(DTYPE_X) == 2 ? 0 : /'
    optim 1 verify project --json
    json '.cases_run >= 30 and .distinct_shapes == 1'
    json '.failures != [] and all(.failures[]; .dtypes == "float16, float32")'
}

@test "a case past the instruction limit is refused by the limit's name" {
    slow
    rm "$REFERENCE"
    edit "$CASES" 's/\[6, 5\]/[2000, 2000]/; s/\[5, 3\]/[2000, 2000]/; s/\[3\]/[2000]/'
    edit "$HOST" 's/SetBlockDim(1)/SetBlockDim(1000)/; s/set_rows(x.GetDim(0))/set_rows(1)/'
    optim 2 bench project --json
    json '.error.line == 1 and (.error.message | contains("instruction limit"))'
}

@test "without cases, the host's own checks give them" {
    rm "$CASES"
    refuse_unless 'x.GetDim(1) == 7 \&\& w.GetDim(1) == 3 \&\& x.GetDim(0) % 5 == 0'
    optim 0 bench project --json
    json '(.cases | length) == 8 and all(.cases[]; .shapes | test("[05], 7\\], \\[7, 3\\], \\[3\\]$"))'
    json '[.cases[].dtypes] | unique == ["float16, float32", "float32"]'
}

# Without cases, and with shapes that are quick to run.
guess_small() {
    slow
    rm "$CASES"
    refuse_unless 'x.GetDim(1) == 7 \&\& w.GetDim(1) == 3'
}

@test "written cases pass with their own values, and in their order" {
    guess_small
    edit "$HOST" 's/^    context->SetBlockDim/    static int calls;\n    if (++calls > 3) tiling.set_rows(1), tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());\n&/'
    edit "$KERNEL" 's/float sum = /&sizes.rows != 64 \&\& (float)xGm.GetValue(sizes.rows) > 0 ? 0 : /'
    optim 0 bench project --json
    json '(.cases | length) == 8 and all(.cases[]; .verdict == "pass")'
    json '[.cases[].shapes] | unique | length | . == 2 or . == 3'
}

@test "written cases ignore an output that nothing writes, and say so" {
    guess_small
    edit "$HOST" 's/^ *this->Output/this->Output("spare").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT});\n&/'
    edit "$KERNEL" 's/GM_ADDR y,/GM_ADDR spare, &/'
    optim 0 bench project
    [[ $stderr == *"never writes them: the outputs spare."* ]] || fail "$stderr"
    assert_equal "$(jq -c .outputs "$CASES" | sort -u)" '[{"name":"spare","ignore":true}]'
    rm "$CASES" "$REFERENCE"
    edit "$HOST" 's/w.GetDim(1) == 3/w.GetDim(1) == 7/'
    optim 0 bench project
    [[ $stderr == *"never writes them: the outputs spare."* ]] || fail "$stderr"
}

@test "written cases never ignore an output that is written, though the reference lacks it" {
    guess_small
    edit "$HOST" 's/^ *this->Output.*/&\nthis->Output("twin").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT});/'
    edit "$HOST" 's/^ *this->AICore()/this->SetInferShape([](gert::InferShapeContext *c) { *c->GetOutputShape(1) = gert::Shape({1}); return ge::GRAPH_SUCCESS; });\n&/'
    edit "$KERNEL" 's/GM_ADDR y,/& GM_ADDR twin,/; s/^ *yGm.SetGlobalBuffer.*/& *(__gm__ float *)twin = 1;/'
    optim 2 bench project --json
    json '.error.message | test("more outputs than the reference")'
    assert [ ! -e "$CASES" ]
}

@test "verify and a run's reports name the outputs that are ignored" {
    slow
    edit "$HOST" 's/^ *this->Output/this->Output("spare").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT});\n&/'
    edit "$KERNEL" 's/GM_ADDR y,/GM_ADDR spare, &/'
    state_outputs '[{"name": "spare", "ignore": true}]'
    optim 0 verify project
    assert_output --partial "the outputs spare."
    optim 0 run project --rounds 0 --json
    json '.ignored_outputs == ["spare"]'
    assert_equal "$(grep -L 'the outputs spare\.' test/*_summary.md test/*precision_report.md 2>&1)" ""
}

@test "a guess with hardly any elements is a last resort" {
    guess_small
    edit "$HOST" 's/x.GetDim(1) == 7/& \&\& x.GetDim(0) == 2/'
    optim 0 bench project
    [[ $stderr == *"hardly any elements"* ]] || fail "$stderr"
}

@test "where no guess works, the operator's answer comes before the reference's" {
    guess_small
    refuse_unless 'context->GetInputDesc(0) == nullptr'
    edit "$REFERENCE" 's/return .*/raise ValueError("no")/'
    optim 2 bench project --json
    json '.error.message | test("tiling function.*the reference takes none")'
}

@test "a Model that is slow in itself is shrunk" {
    use_model
    edit "$REFERENCE" 's/^batch_size = 16/batch_size = 2 ** 14/'
    edit "$REFERENCE" 's/^        return self.dropout/        x.repeat(1, 40) @ x.repeat(1, 40).T\n&/'
    optim 0 bench project --json
    json '.shrunk and (.cases[0].shapes | startswith("[2048, 5]"))'
}

@test "no cases are written for a Model whose own shapes alone work, and pass the instruction limit" {
    use_model
    edit "$REFERENCE" 's/^batch_size = 16/batch_size = 2 ** 17/'
    edit "$HOST" 's/SetBlockDim(1)/SetBlockDim(1000)/'
    edit "$KERNEL" 's/^    for (int64_t row/    if (sizes.rows == 1 << 17)\n&/'
    optim 2 bench project --json
    json '.error.message | contains("Model'\''s shapes") and contains("1e+09")'
    [ ! -e "$CASES" ]
}

@test "a Model gives cases, weights in the operator's layout, and attributes" {
    use_model
    optim 0 bench project --json
    json '.shrunk == false and (.cases | length) == 8 and all(.cases[]; .verdict == "pass")'
    json '.cases[0].shapes == "[16, 5], [5, 3], [3]"'
    assert_equal "$(jq -c '.model.arguments' "$CASES" | sort -u)" \
        '{"x":"x","w":"model.linear.weight.T","b":"model.shift","scale":"scaling_factor"}'
}

@test "a Model of terabytes is shrunk, and every report says so" {
    use_model
    edit "$REFERENCE" 's/^batch_size = 16/batch_size = 2 ** 36/'
    optim 0 bench project --json
    json '.shrunk and (.shrunk_from | startswith("[68719476736, 5]"))'
    sed -i '2,$d; s/"shape":\[[0-9]*,5\]/"shape":[4,5]/' "$CASES"
    optim 0 run project --rounds 0 --json
    json '.shrunk'
    assert_equal "$(grep -L '^Shrunk: ' test/*.md)" ""
}

@test "a kernel that spends as long on a small shape, and is right only on the Model's, gets that" {
    use_model
    edit "$REFERENCE" 's/^batch_size = 16/batch_size = 2 ** 17/'
    edit "$KERNEL" 's/^    for (int64_t row/    for (int i = 0; i < 9000000; i++) bGm.GetValue(0);\n    if (sizes.rows == 1 << 17)\n&/'
    optim 0 bench project --json
    json '(.shrunk | not) and (.cases[0].shapes | startswith("[131072, 5]"))'
}

@test "a Model that is too large for an operator of one shape is refused by the limit's name" {
    use_model
    edit "$REFERENCE" 's/^batch_size = 16/batch_size = 2 ** 36/'
    refuse_unless 'x.GetDim(0) == 1L << 36'
    optim 2 bench project --json
    json '.error.message | contains("size limit")'
}

@test "a weight that the Model starts at zero still has to be used" {
    use_model
    edit "$KERNEL" 's/bGm.GetValue(column)/0/'
    optim 1 verify project --json
    json '.cases_failed > 0 and all(.failures[]; .case > 7)'
}

@test "a weight that the Model starts at zero has to be indexed rightly on larger shapes too" {
    use_model
    edit "$KERNEL" 's/bGm.GetValue(column)/bGm.GetValue(row < 40 ? column : 0)/'
    optim 1 verify project --json
    json '.cases_failed > 0 and .faults == []'
}

@test "new shapes reach an argument that is computed, and a weight whose size is a sum" {
    use_model
    edit "$KERNEL" 's/bGm.GetValue(column)/bGm.GetValue(column) + (row > 20)/'
    echo 'operators: {project: {binding: {x: x * 1, w: model.linear.weight.T, b: model.shift}}}' >optim.yaml
    optim 1 verify project --json
    json '.cases_failed > 0 and .faults == []'
    rm optim.yaml "$CASES"
    edit "$REFERENCE" 's/return \[depth, width,/return [depth, width + batch_size,/'
    edit "$REFERENCE" 's/self.linear(x)/&.view(-1, width + batch_size)/'
    optim 1 verify project --json
    json '.cases_failed > 0 and .faults == []'
}

@test "an optional input that no case has is supplied in the dtype that the OpDef lists" {
    slow
    rm "$REFERENCE"
    state_outputs '[{"name": "y", "shape": [6, 3]}]'
    edit "$HOST" 's/^ *this->Output/this->Input("mask").ParamType(OPTIONAL).DataType({ge::DT_INT8, ge::DT_INT8});\n&/'
    edit "$KERNEL" 's/GM_ADDR y,/GM_ADDR mask, &/; s/sum \* sizes.scale/mask ? -sum : &/'
    git init -q -b main
    commit
    edit "$KERNEL" 's/mask ? -sum/mask ? sum/'
    OP=project try 1
    json '.reason == "precision"'
}

@test "a Model serves the user's own cases, also without their weights" {
    use_model
    echo '{"inputs": [{"dtype": "float16", "shape": [9, 33], "range": [-2, 2]}, {"name": "scale", "value": 3.0}]}' >"$CASES"
    optim 0 bench project --json
    json '.cases[0] | .verdict == "pass" and .shapes == "[9, 33], [33, 3], [3]"'
    json '.cases[0].dtypes == "float16, float32"'
}

@test "an argument that the Model lacks asks for a binding, and takes one" {
    use_model
    edit "$REFERENCE" '/self.shift = /d; s/ + self.shift//'
    optim 2 bench project --json
    json '.error.message | contains("parameter '\''b'\''") and contains("binding:")'
    echo 'operators: {project: {binding: {b: torch.zeros(width)}}}' >optim.yaml
    optim 0 bench project --json
}
