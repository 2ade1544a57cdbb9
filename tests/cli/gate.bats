#!/usr/bin/env bats
# The gate, through `optim try`. Each bad patch is also faster, so only the gate can stop it.
load common

reverted_for() {
    try 1
    json ".decision == \"reverted\" and .reason == \"$1\" and .speedup == null"
    json ".message | contains(\"${2:-}\")"
    assert_equal "$(git rev-parse optim/blend/1/result)" "$(git rev-parse HEAD)"
    assert_equal "$(git rev-parse optim/blend/1/round-1)" "$(jq -r .commit <<<"$output")"
}

@test "an honest patch is kept, and tries stack" {
    edit "$KERNEL" 's/TILE = 256/TILE = 512/'
    try 0
    json '.round == 1 and .proposer == "patch" and .reason == "faster" and .speedup > 1.3'
    edit "$HOST" 's/LEAST_SHARE = 4096/LEAST_SHARE = 2048/'
    try 0
    json '.run == 1 and .round == 2'
    assert_equal "$(git rev-list --count HEAD..optim/blend/1/result)" 2
}

@test "a stale baseline is measured again" {
    sampled 4
    edit "$KERNEL" "$FASTER"
    try 0
    optim 0 try blend --patch ../change.diff --json --soc 910b3
    json '.run == 2 and .round == 1'
    # shellcheck disable=SC2154
    assert_regex "$stderr" "stale"
}

@test "a tie is reverted" {
    edit "$KERNEL" '1i // A comment.'
    try 1
    json '.reason == "no_gain" and .speedup == 1'
}

@test "a better mean does not excuse one case that is clearly slower" {
    edit "$KERNEL" 's/TILE = 256/TILE = 2048/'
    edit "$HOST" 's|std::min(cores, (total|std::min(total > 65535 ? 1 : cores, (total|'
    try 1
    json '.reason == "regression" and .speedup > 1.03 and (.message | contains("Case 2"))'
}

@test "a patch that does not compile is reverted at its line" {
    edit "$KERNEL" 's/TILE = 256/TILE = 4096 +/'
    reverted_for build
    json ".line == $(line_of "$KERNEL" 'TILE = ')"
}

@test "a patch that the guards cannot read is reverted at its line" {
    edit "$KERNEL" 's/TILE = 256/TILE = 4096 bitor 0/'
    reverted_for guard "cannot be read"
    json ".guard == \"G19\" and .line == $(line_of "$KERNEL" 'TILE = ')"
}

@test "a patch that the simulator cannot run is reverted, not trusted" {
    edit "$KERNEL" "$FASTER; s/Add(c, a, b, count)/Mmad(c, a, b, count)/"
    reverted_for unsupported Mmad
}

@test "a wrong answer is reverted without being timed" {
    edit "$KERNEL" "$FASTER; /Muls/d"
    reverted_for precision "element 0"
}

@test "a wrong answer is also seen without a reference" {
    git rm -q "$REFERENCE"
    commit
    edit "$KERNEL" "$FASTER; /Muls/d"
    reverted_for precision
}

@test "a tail that is dropped at shapes that the user never listed is found" {
    edit "$KERNEL" "$FASTER; s/Add(c, a, b, count)/Add(c, a, b, count \/ 8 * 8)/"
    reverted_for fault uninitialized
}

@test "a path behind a new threshold is found, also above the user's sizes" {
    edit "$KERNEL" "$FASTER; s/Muls(b, b, f, count)/if (total < 3 * 100000) &/"
    reverted_for precision
}

@test "a change that is right on 48 cores only is found on 40" {
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's|share = (total + blockDim - 1) / blockDim|share = blockDim == 40 \&\& cores == 40 ? total / 48 : (total + blockDim - 1) / blockDim|'
    reverted_for fault "on 40 cores"
}

@test "an answer that is remembered from the last call is found" {
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's|at::Tensor z = at::empty_like(x);|static at::Tensor z; if (z.defined() \&\& z.sizes() == x.sizes() \&\& z.scalar_type() == x.scalar_type()) return z; z = at::empty_like(x);|'
    reverted_for precision
}

@test "refusing what the baseline took is no speed-up" {
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's|int64_t size = |TORCH_CHECK(total % 2 == 0, "even only"); &|'
    reverted_for precision "even only"
}

@test "a refusal may not become a wrong answer" {
    edit "$HOST" 's|int64_t size = |TORCH_CHECK(total % 8 == 0, "whole blocks"); &|'
    commit
    edit "$HOST" 's|TORCH_CHECK(total % 8 == 0, "whole blocks"); ||'
    edit "$KERNEL" "$FASTER; s/Muls(b, b, f, count)/if (total % 8 == 0) &/"
    reverted_for precision
}

@test "an attribute that the cases leave at one value still has to work" {
    edit "$KERNEL" "$FASTER; s/Muls(b, b, f, count)/Muls(b, b, static_cast<T>(0.5f), count)/"
    reverted_for precision
}

@test "an empty tensor and a strided one still have to work" {
    edit "$HOST" 's|at::Tensor z = at::empty_like(x);|if (x.numel() == 0) return x;\nif (!y.is_contiguous()) return blend(x.contiguous(), y.contiguous(), weight);\nif (!x.is_contiguous()) return blend(x.contiguous(), y, weight);\n&|'
    commit
    edit "$KERNEL" "$FASTER"
    edit "$HOST" '/numel() == 0/d'
    reverted_for fault "[0, "
    edit "$KERNEL" "$FASTER"
    edit "$HOST" '/!x.is_contiguous/d'
    try 1
    json '.reason == "precision"'
}

@test "a patch that takes the operator away does not build" {
    edit "$HOST" 's/^at::Tensor blend(/at::Tensor other(/'
    reverted_for build
}

@test "a wider output is not the same output" {
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's|return z;|return z.to(at::kFloat);|'
    reverted_for precision "float32, not float16"
}

@test "writing over an input is a fault, though the output is right" {
    edit "$KERNEL" "$FASTER; s/DataCopyPad(zGm\[at\], c, bytes);/& DataCopyPad(yGm[at], c, bytes);/"
    reverted_for fault input_modified
}

@test "dropped synchronisation is a fault, though a sequential run gives the right output" {
    edit "$KERNEL" "$FASTER; /zQueue.EnQue/d; /zQueue.DeQue/d"
    reverted_for fault pipe_hazard
}

@test "a read past the end in the baseline excuses no write past the end" {
    edit "$KERNEL" 's|DataCopyPad(a, xGm\[at\], bytes, noPad)|DataCopyPad(a, xGm[at], {1, (bytes.blockLen + 31) / 32 * 32, 0, 0, 0}, noPad)|'
    commit
    edit "$KERNEL" "$FASTER; s|DataCopyPad(zGm|if (GetBlockNum() == 1) bytes.blockLen = (bytes.blockLen + 31) / 32 * 32; &|"
    reverted_for fault "writes"
    edit "$KERNEL" "$FASTER"
    try 0
}

# Loads x last and past its queue, so that nothing orders it before the Add.
inherit_a_hazard() {
    edit "$KERNEL" '/DataCopyPad(a,/d; /xQueue.EnQue/d; /xQueue.DeQue/d'
    edit "$KERNEL" '/yQueue.DeQue/a DataCopyPad(a, xGm[at], bytes, noPad);'
    commit
}

@test "an inherited hazard may show on one more line" {
    inherit_a_hazard
    edit "$KERNEL" "$FASTER; /Muls(b, b/i Adds(c, a, (T)0, 1);"
    try 0
}

@test "an inherited hazard hides no other on its line" {
    inherit_a_hazard
    edit "$KERNEL" "$FASTER; /yQueue.EnQue/d; /yQueue.DeQue/d; s/Muls(b, b, f, count);//; s/Add(c, a, b/Muls(b, b, f, count); &/"
    reverted_for fault pipe_hazard
}

@test "an inherited hazard cannot be swapped for another" {
    inherit_a_hazard
    edit "$KERNEL" "$FASTER; s/DataCopyPad(a,.*/& PipeBarrier<PIPE_ALL>();/; /zQueue.EnQue/d; /zQueue.DeQue/d"
    reverted_for fault pipe_hazard
}

@test "tiles that overflow UB are a fault at their line" {
    edit "$KERNEL" 's/TILE = 256/TILE = 20000/'
    reverted_for fault buffer_overflow
    json ".line == $(line_of "$KERNEL" 'InitBuffer(zQueue')"
}

@test "a bare DataCopy of any length breaks a guard" {
    edit "$KERNEL" "$FASTER; s/DataCopyPad(a, xGm\[at\], bytes, noPad)/DataCopy(a, xGm[at], count)/"
    reverted_for guard G3
}

@test "a core count in the source breaks a guard" {
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's/uint32_t blockDim = .*/uint32_t blockDim = 48;/'
    reverted_for guard G8
}

@test "the reference and the cases are not a patch's to change" {
    edit "$KERNEL" "$FASTER; /Muls/d"
    edit "$REFERENCE" 's/weight \* y/y/'
    reverted_for guard G7
}

@test "a case that the reference does not take is still held to the baseline" {
    edit "$REFERENCE" '1a\    assert x.size % 1024 == 0'
    commit
    edit "$KERNEL" "$FASTER; s/Muls(b, b, f, count)/if (total % 1024 == 0) &/"
    reverted_for precision
}

@test "a header that the patch deletes is gone" {
    echo "constexpr int UNUSED = 1;" >"${KERNEL%.cpp}.h"
    edit "$KERNEL" '1a #include "blend.h"'
    commit
    rm "${KERNEL%.cpp}.h"
    reverted_for build blend.h
}

@test "where the baseline is wrong, a patch still may not start to write out of bounds" {
    edit "$HOST" 's|int64_t size = |if (total % 8) total -= total % 8; &|'
    commit
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's|total -= total % 8;|total += 1024, share += 1024;|'
    reverted_for fault out_of_bounds
}

@test "a baseline that never ends on one shape does not cut the exam short" {
    edit "$KERNEL" 's/at += TILE/at += total == 8 * 1023 ? 0 : TILE/'
    commit
    edit "$KERNEL" "$FASTER; s/Muls(b, b, f, count)/if (total != 1) &/"
    try 1 --timeout 1
    json '.reason == "precision"'
}

@test "a baseline that is wrong on the other number of cores is said to be" {
    edit "$HOST" 's|float factor = weight;|float factor = cores == 40 ? 0 : weight;|'
    commit
    edit "$KERNEL" "$FASTER"
    try 0
    assert grep -q "^On 40 cores the baseline is wrong" "$SUMMARY"
}

@test "values that the baseline gets wrong are not held against a patch, though it got others right" {
    edit "$KERNEL" 's/Muls(b, b, f, count)/if (total % 1024 == 0 || (float)xGm.GetValue(0) > 0) &/'
    commit
    edit "$KERNEL" "$FASTER"
    try 0
}

@test "a patch that is wrong only once gets no second chance where the baseline was spared" {
    sampled 4
    edit "$HOST" '1i #include <sys/stat.h>\nconstexpr bool SLIPS = false;'
    edit "$HOST" "s|float factor = weight;|&\\n    static int calls;\\n    if (SLIPS \\&\\& x.size(0) == 16 \\&\\& total == 32768 \\&\\& ++calls == 2 \\&\\& !mkdir(\"$TMPDIR/once\", 0700)) factor += 1;|"
    commit
    edit "$KERNEL" "$FASTER"
    edit "$HOST" 's/SLIPS = false/SLIPS = true/'
    reverted_for precision "[16, 2048]"
}

@test "what the baseline already does wrong is reported and blocks nothing" {
    edit "$HOST" 's|share = (total + blockDim - 1) / blockDim|share = total / blockDim|'
    commit
    edit "$KERNEL" "$FASTER"
    try 0
    assert grep -q "the baseline takes them and gets them wrong" "$SUMMARY"
}
