#!/usr/bin/env bats
# optim profile --from: a card's profiler files, with no project.

load common

setup() {
    mkdir -p "$BATS_TEST_TMPDIR/性能 data/trace"
    cd "$BATS_TEST_TMPDIR/性能 data" || return
    printf '%s\r\n' \
        'Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Num,aiv_scalar_ratio,aiv_mte2_ratio' \
        $'aclnnRowNorm_RowNorm,RowNorm,AI_VECTOR_CORE,1790000000000000.001\t,20.0005,32,0.9,0.25' \
        $'fill,Fill,AI_VECTOR_CORE,1790000000000019.002\t,2,N/A,N/A,N/A' >trace/kernel_details.csv
}

@test "a profile gives its figures in full, and its bottleneck with the evidence" {
    optim 0 profile --from trace --json
    json '.launches == 2 and .total_us == 22.0005 and .union_us == 21.001 and .simulated == false'
    json '.bottleneck | .kind == "scalar_bound" and (.measured | test("90.0%")) and .rules[0] == "2.5"'
    json '.kernels[1] | .block_dim == null and .pipes.aiv_scalar == null and .busiest_pipe == null'
    json '.files == [{file: "trace/kernel_details.csv", kind: "kernel_details", use: "read"}]'
    optim 0 -C trace profile --from kernel_details.csv --soc 910b1
    assert_line --partial "Measured: its pipes are busy for these shares of the cycles: scalar 90.0%, MTE2 25.0%."
    assert_line --partial "the chip has 48 such cores"
    assert_line --partial "Cannot tell: the file has no pipe ratios"
    assert_line "- kernel_details.csv: read"
    optim 0 profile --from trace --lang zh
    assert_line "瓶颈：Scalar 单元（推断）"
}

@test "with an operator's name, only its launches count" {
    optim 0 profile row_norm --from trace --json
    json '.launches == 1 and .total_us == 20.0005 and .focus == "row_norm"'
    optim 2 profile softmax --from trace --json
    json '.error.message | test("no launch .* \"softmax\"")'
}

@test "what a file cannot tell is null, and a flawed row is named" {
    printf '%s\n' 'OP Type,Core Type,Count,Total Time(us),Ratio(%)' 'Fill,AI_CPU,3,7.5' >totals.csv
    optim 0 profile --from totals.csv --json
    json '.launches == 3 and .total_us == 7.5 and .union_us == null and .longest_us == null'
    json '.warnings[0] | .file == "totals.csv" and .line == 2'
}

@test "what is no profile is an error with its place, and never 0 us" {
    echo 'blend,Blend,AI_CORE,5,fast,1,0,0' >>trace/kernel_details.csv
    optim 2 profile --from trace --json
    json '.error.file == "trace/kernel_details.csv" and .error.line == 4 and (has("total_us") | not)'
    mkdir empty
    mkfifo pipe
    for path in empty pipe nowhere ""; do
        optim 2 profile --from "$path"
        assert_output ""
    done
}
