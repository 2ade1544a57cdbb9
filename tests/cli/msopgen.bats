#!/usr/bin/env bats
# The whole loop on a msopgen operator, and the guards that only a run can break.
load common

HOST=op_host/soft_shrink.cpp
KERNEL=op_kernel/soft_shrink.cpp
FASTER='s/TILE_LENGTH = 1024/TILE_LENGTH = 4096/'
OP=SoftShrink

# The operator is the whole project, as msopgen makes it.
new_project() {
    cp -r "$TESTS/../examples/msopgen/soft_shrink" "$1"
    cd "$1" || return
    sed -i '/"float16", "shape": \[64\|77777/!d' test/*.jsonl
    git init -q -b main
    commit
}

# breaks GUARD KIND: the faster patch is reverted for a fault of that guard.
breaks() {
    edit "$KERNEL" "$FASTER"
    try 1
    json ".reason == \"fault\" and .guard == \"$1\" and (.message | contains(\"$2\"))"
}

@test "it gets faster, and the result is right" {
    optim 0 run soft_shrink --rounds 2 --apply --json
    json '.speedup > 2 and all(.rounds[]; .decision == "kept")'
    optim 0 verify "$OP" --json --seed 3
    json '.faults == [] and .oracle == "reference"'
}

@test "profile tells the pipes and the lines apart" {
    optim 0 profile . --json
    json '.simulated and (.cases[0] | .pipe_us.MTE2 > 0 and .latency_us > .floor_us)'
    json "any(.cases[0].lines[]; .api == \"Sub\" and .line == $(line_of "$KERNEL" 'Sub(y'))"
    optim 0 profile .
    assert_line --index 0 --partial "where the time goes (simulated, Ascend910B1)"
}

@test "a fault of the operator as it is shows under its guard, and once among the failures" {
    edit "$KERNEL" 's/TQue<TPosition::VECOUT/TQue<TPosition::VECIN/'
    optim 0 review . --json
    json "any(.guards[]; .rule == \"G12\" and .file == \"$KERNEL\")"
    optim 1 verify .
    assert_line --partial "[pipe_hazard, G12]"
    assert [ "$(grep -c '^- Case' <<<"$output")" -lt 4 ]
}

@test "a patch may not change what the operator declares" {
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's/Float(0.5)/Float(0.25)/'
    try 1
    json ".reason == \"guard\" and .guard == \"G18\" and .line == $(line_of "$HOST" 'Attr(')"
}

@test "a patch that builds for one dtype only is reverted" {
    sampled 2
    edit "$KERNEL" "$FASTER; s/Sub(y, x, y, count);/& static_assert(sizeof(DTYPE_X) == 2);/"
    try 1
    json ".reason == \"build\" and .line == $(line_of "$KERNEL" 'Sub(y')"
}

@test "uninitialised data in an output breaks G9" {
    sampled 2
    edit "$KERNEL" 's/Maxs(y, x, static_cast<DTYPE_X>(-limit), count);/Maxs(y, x, static_cast<DTYPE_X>(-limit), count - 1);/'
    breaks G9 uninitialized
}

@test "buffers that fit UB in one dtype only break G10" {
    sampled 2
    FASTER='s/TILE_LENGTH = 1024/TILE_LENGTH = 32768/'
    breaks G10 buffer_overflow
}

@test "a missing queue breaks G12" {
    sampled 2
    edit "$KERNEL" 's/TQue<TPosition::VECOUT/TQue<TPosition::VECIN/'
    breaks G12 pipe_hazard
}

@test "a tensor that is never freed breaks G13" {
    sampled 2
    edit "$KERNEL" '/inQueue.FreeTensor/d'
    breaks G13 deadlock
}

@test "a barrier that some cores miss breaks G14" {
    sampled 2
    edit "$KERNEL" 's/op.Process();/& if (GetBlockIdx() > 0) SyncAll();/'
    breaks G14 deadlock
}

@test "a length beyond its field breaks G15" {
    sampled 2
    edit "$KERNEL" 's/DataCopyPad(yGm\[offset\], y, Row(count))/DataCopyPad(yGm[offset], y, DataCopyParams(1, count * sizeof(DTYPE_X), 0, 0))/'
    FASTER='s/TILE_LENGTH = 1024/TILE_LENGTH = 20480/'
    breaks G15 api_limit
}

@test "a tiling key that the kernel lacks breaks G18" {
    sampled 2
    edit "$KERNEL" 's/op.Process();/if (TILING_KEY_IS(1)) { op.Process(); }/'
    breaks G18 api_limit
}

@test "a tiling key that a card's build would not see breaks G18" {
    sampled 2
    edit "$KERNEL" 's/op.Process();/constexpr int KEY = 1; if (TILING_KEY_IS(KEY)) { op.Process(); }/'
    edit "$HOST" 's/context->SetBlockDim/context->SetTilingKey(1); &/'
    breaks G18 "plain number"
}
