#!/usr/bin/env bats
# Stand-alone programs. Each test starts in its own copy of one, named scale.

load common

setup() {
    if [ "${OPTIM_SANITIZED:-0}" = 1 ]; then
        sampled 3
    fi
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir -p "$TMPDIR" "$BATS_TEST_TMPDIR/my programs 算子"
    cp -r "$TESTS/fixtures/program" "$BATS_TEST_TMPDIR/my programs 算子/scale"
    cd "$BATS_TEST_TMPDIR/my programs 算子/scale" || return
}

# settings YAML: those of scale, in flow style.
settings() {
    echo "operators: {scale: {$1}}" >optim.yaml
}

# fault KIND SEVERITY MARKER: the last output has that fault, on the line with the marker.
fault() {
    json "any(.faults[]; .kind == \"$1\" and .severity == \"$2\" and .file == \"scale.asc\"
              and .line == $(line_of scale.asc "$3"))"
}

@test "a program passes its checking script, on the same data each time, and its folder stays as it was" {
    before=$(find . -type f -exec cksum {} + | sort; find . | sort)
    optim 0 verify . --json
    json '.op == "scale" and .passed and .oracle == "reference" and .judge == "script"
          and .cases_run == 1 and .cases_failed == 0 and .distinct_shapes == 1 and .faults == []
          and .simulated and (.printed | test("^x.0. = .*\ntook")) and .check_printed == "0 values differ"'
    first=$output
    optim 0 verify scale/scale.asc -C .. --json
    assert_equal "$output" "$first"
    assert_equal "$(find . -type f -exec cksum {} + | sort; find . | sort)" "$before"
    assert_equal "$(ls -A "$TMPDIR")" ""
}

@test "a wrong result fails, with what the script printed, and gets no time" {
    settings 'arguments: [wrong]'
    optim 1 verify .
    assert_output --partial 'scale: FAILED'
    assert_output --partial '1024 values differ'
    optim 1 bench . --csv
    assert_output $'case,status,latency_us\n0,fail,'
}

@test "bench gives each launch's time, and events tell the program their sum" {
    optim 0 bench . --json
    json ".simulated and (.cases[0] | .status == \"pass\" and .floor_us > 0
          and [.launches[] | [.kernel, .block_dim, .line]] ==
              [[\"affine\", 4, $(line_of scale.asc '// first')], [\"affine\", 4, $(($(line_of scale.asc '// second') - 1))]]
          and ([.launches[].time_us] | add) - .latency_us < 1e-9 and .latency_us > .launches[0].time_us)
          and ((.printed | capture(\"took (?<t>[0-9.]+)\").t | tonumber) - .cases[0].latency_us | fabs) < 0.01"
}

@test "a script that cannot fail gives no pass" {
    echo 'print("test pass")' >scripts/verify_result.py
    settings 'arguments: [wrong]'
    optim 1 verify . --json
    json '.judge == "files" and (.problem | test("output.bin differs")) and (.notes[0] | test("spoilt"))'
    settings 'arguments: [mute]'
    edit scripts/gen_data.py '/golden/d'
    optim 1 verify . --json
    json '.oracle == "none" and (.problem | test("verify_result.py also accepts"))'
}

@test "a program that launches nothing fails" {
    settings 'arguments: [idle]'
    optim 1 verify . --json
    json '.oracle == "none" and (.problem | test("launched no kernel"))'
}

@test "without a script, output and golden files are compared in the golden file's type" {
    rm scripts/verify_result.py
    optim 0 verify . --json
    json '.oracle == "reference" and .judge == "files"'
    settings 'arguments: [mute]'
    optim 1 verify . --json
    json '.problem | test("no file that goes with output/golden.bin")'
}

@test "a program's own check counts, whether it prints its verdict or exits with it" {
    for way in print status; do
        settings "check: [], arguments: [$way]"
        optim 0 verify . --json
        json '.oracle == "reference" and .judge == "program"'
        settings "check: [], arguments: [$way-wrong]"
        optim 1 verify . --json
        json '.problem | test("check failed|status 3")'
    done
}

@test "NaN does not get past a program's own check" {
    settings 'check: [], arguments: [print-nan]'
    optim 1 verify . --json
    json '(.printed | test("0 checks failed")) and (.problem | test("as float32"))'
}

@test "NaN does not get past a checking script either" {
    edit scripts/verify_result.py 's/not abs(a - b) </abs(a - b) >/'
    settings 'arguments: [nan]'
    optim 1 verify . --json
    json '.check_printed == "0 values differ" and (.problem | test("as float32"))'
}

@test "a second run that ends badly for another reason makes no program its own judge" {
    edit scripts/gen_data.py '/golden/d'
    for way in once abort; do
        settings "check: [], arguments: [$way]"
        optim 0 verify . --json
        json '.oracle == "none"'
    done
}

@test "files that match whatever the results are no reference" {
    edit scripts/gen_data.py 's|^x.tofile.*|&; import os; os.symlink("output.bin", "output/golden.bin"); exit()|'
    settings 'check: []'
    optim 0 verify . --json
    json '.oracle == "none"'
}

@test "a script that checks something else is not run" {
    echo 'exit(1)' >scripts/check_env.py
    optim 0 verify . --json
    json '.judge == "script"'
}

@test "a program must also be right on the chip with 40 cores" {
    settings 'arguments: [cores]'
    optim 1 verify . --json
    fault unwritten_output error '// store'
    json '.problem | test("with 40 vector cores")'
}

@test "a program that nothing checks passes on its faults alone, and says so" {
    edit scripts/gen_data.py '/golden/d'
    settings 'check: []'
    optim 0 verify . --json
    json '.passed and .oracle == "none"'
}

@test "what is copied back must be written, initialised and waited for" {
    settings 'arguments: [short]'
    optim 1 verify . --json
    fault unwritten_output error '// store'
    json '.notes == []'
    settings 'arguments: [half]'
    optim 1 verify . --json
    fault uninitialized error '// multiply'
    settings 'arguments: [hasty]'
    optim 0 verify . --json
    fault pipe_hazard warning '// fetch'
}

@test "a program that counts on zeros in fresh memory fails, and is told why it may seem to work" {
    settings 'arguments: [short]'
    edit scripts/gen_data.py 's/^x.tofile.*/x[768:] = -1 \/ 3\n&/'
    optim 1 verify . --json
    json '.notes[0] | test("holds zeros")'
}

@test "a script that is given the wrong files has compared nothing" {
    settings 'check: scripts/verify_result.py output/missing.bin output/golden.bin'
    optim 1 verify . --json
    json '.oracle == "none" and (.check_printed | test("missing.bin"))'
}

@test "a fault in a kernel or in main() is placed on its line" {
    settings 'arguments: [overrun]'
    optim 1 verify . --json
    fault out_of_bounds error '// load'
    settings 'arguments: [constant]'
    optim 1 verify . --json
    fault out_of_bounds error '// load'
    settings 'arguments: [peek]'
    optim 1 verify . --json
    fault crash error '// peek'
    json '.exit_status == null and (.printed | test("took"))'
}

@test "one define chooses the scenario of the build and of the scripts" {
    sampled 3
    settings 'defines: [SCALE_FACTOR=5]'
    edit scale.asc 's/^static float input/static_assert(FACTOR == 5);\n&/'
    optim 0 verify . --json
    json '.judge == "script"'
}

@test "a data script that fails is bad input, and one that lacks a package is the environment's fault" {
    settings 'prepare: scripts/gen_data.py --times many'
    optim 2 verify . --json
    json '.error | .file == "scripts/gen_data.py" and (.message | test("many"))'
    echo 'import no_such_package' >scripts/gen_data.py
    optim 3 verify . --json
    json '.error.message | test("no_such_package")'
}

@test "what does not compile is a mistake, unless the program is for another chip" {
    sampled 3
    edit scale.asc 's/Adds(values/Ads(values/'
    optim 2 verify . --json
    json ".error | .file == \"scale.asc\" and .line == $(line_of scale.asc 'Ads(')"
    edit CMakeLists.txt 's/dav-2201/dav-3510/'
    optim 4 verify . --json
    json '.error.message | test("written for dav-3510")'
}

@test "a main.cpp launches through the generated header, and a kernel source calls back into it" {
    sampled 2
    mkdir ../pair && cd ../pair
    cat >count.cpp <<'END'
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void count(GM_ADDR y, int first)
{
    ((__gm__ int *)y)[16 * AscendC::GetBlockIdx()] = first + AscendC::GetBlockIdx();
}
int blocks();
int last_place() { return 16 * (blocks() - 1); }
END
    cat >main.cpp <<'END'
#include "aclrtlaunch_count.h"
#include <acl/acl.h>
#include <assert.h>
int blocks() { return 3; }
int last_place();
int main()
{
    int *y, last;
    aclrtMalloc((void **)&y, 192, ACL_MEM_MALLOC_HUGE_FIRST);
    ACLRT_LAUNCH_KERNEL(count)(blocks(), nullptr, y, 40);
    aclrtSynchronizeDevice();
    aclrtMemcpy(&last, 4, y + last_place(), 4, ACL_MEMCPY_DEVICE_TO_HOST);
    assert(last == 42);
}
END
    optim 0 verify . --json
    json '.op == "pair" and .judge == "program"'
}

@test "review reads a program, and run and try refuse it" {
    optim 0 review . --json
    json '.op == "scale" and (.static | not) and (.clean | index("2.1")) != null'
    json 'any(.guards[]; .rule == "G8" and .file == "scale.asc")'
    optim 2 run . --json
    json '.error.message | test("stand-alone program")'
    touch ../empty.diff
    optim 2 try . --patch ../empty.diff --json
    json '.error.message | test("stand-alone program")'
    assert [ ! -e .optim ]
}

@test "a crash in a kernel too large to inline is placed on its line" {
    sampled 2
    { printf 'constexpr int filler[] = {'; seq -s, 4000; echo '};'; } >filler.h
    edit scale.asc 's|^struct Step|#include "filler.h"\n__aicore__ inline __attribute__((noinline)) void Clear(int *at)\n{\n    *at = 0; // clear\n}\n&|'
    edit scale.asc 's|^    TPipe pipe;|&\n    Clear((int *)(size_t)step.term);|'
    optim 1 verify . --json
    fault crash error '// clear'
}
