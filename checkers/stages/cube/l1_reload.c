/* Rule 4.3: a matrix that would fit in L1 is loaded into it again in every turn of a loop. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/turns.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/cube/steps.h"

/* What one slot of `buffer` takes, and what the other buffers in L1 do, as far as is known. */
static double slot_bytes(const struct source_model *source, const struct symbol *buffer,
                         double *others)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, "InitBuffer");
    double own = NAN;

    for (guint i = 0; i < calls->len; i++) {
        struct ub_buffer each = ub_buffer_of(calls->pdata[i]);

        if (each.symbol == buffer)
            own = constant_of(each.bytes);
        else if (each.symbol && is_l1_position(each.symbol->type.position))
            *others += constant_of(each.bytes) * (each.slots ? constant_of(each.slots) : 1);
    }
    return own;
}

static enum verdict judge_size(struct check *check, const struct step *step,
                               const struct syntax *matrix, struct step_loop loop, double bytes,
                               double others)
{
    if (isnan(bytes))
        return VERDICT_UNKNOWN;
    if (isnan(others) ? bytes <= check_threshold(check, "small_bytes")
                      : bytes + others <= check_threshold(check, "l1_bytes"))
        check_report(check, syntax_location(step->call), NAN,
                     MESSAGE(check, "matrix", WITH("name", "%s", syntax_summary(matrix)),
                             WITH("bytes", "%s", text_bytes(bytes)),
                             WITH("line", "%d", loop.loop->line)));
    return VERDICT_CLEAN;
}

/* The innermost loop in each turn of which the step surely takes the same part of `matrix`. */
static struct step_loop reloading_loop(struct walk *walk, const struct step *step,
                                       const struct syntax *matrix, GPtrArray *inner)
{
    struct step_loop loop = step_innermost_loop(step);

    for (; loop.loop && !step_is_conditional_in(step, loop); loop = step_outer_loop(loop)) {
        g_ptr_array_set_size(inner, 0);
        if (loop_may_repeat(loop.loop) && step_repeats(walk, step, matrix, loop, inner))
            return loop;
    }
    return (struct step_loop){0};
}

/* A workspace is the same address with new values each time. */
static bool is_written(const GPtrArray *steps, const struct syntax *matrix)
{
    const struct symbol *tensor = syntax_base_symbol(matrix);

    for (guint i = 0; i < steps->len; i++) {
        const struct syntax *call = ((const struct step *)steps->pdata[i])->call;

        if (is_api_call(call, "DataCopy DataCopyPad Fixpipe IterateAll GetTensorC") &&
            syntax_base_symbol(syntax_argument(call, 0)) == tensor)
            return true;
    }
    return !tensor;
}

static bool waits_for_other_cores(struct step_loop loop)
{
    g_auto(LoopTurn) turn = turn_of(loop.loop);

    return turn_call(&turn, CORE_WAITS);
}

/* The size of operand A or B of the one matmul that the host sets up; NaN if it is not fixed. */
static double operand_bytes(const struct source_model *source, const struct syntax *setter)
{
    struct matmul_shape shape = matmul_shape(source);
    double element = (double)tensor_smallest_element(syntax_argument(setter, 0));

    return (is_api_call(setter, "SetTensorA") ? shape.m : shape.n) * shape.k *
           (element > 0 ? element : NAN);
}

static enum verdict review_load(struct check *check, struct walk *walk, const struct step *step,
                                const struct symbol *buffer)
{
    const struct source_model *source = check->subject->source;
    const struct syntax *matrix = syntax_argument(step->call, buffer ? 1 : 0);
    g_autoptr(GPtrArray) inner = g_ptr_array_new();
    struct step_loop loop = reloading_loop(walk, step, matrix, inner);
    double others = buffer ? 0 : NAN;

    if (!loop.loop || is_written(walk->steps, matrix) || waits_for_other_cores(loop))
        return VERDICT_CLEAN;
    if (buffer && !inner->len) {
        check_report(check, syntax_location(step->call), NAN,
                     MESSAGE(check, "block", WITH("name", "%s", syntax_summary(matrix)),
                             WITH("line", "%d", loop.loop->line)));
        return VERDICT_CLEAN;
    }

    double bytes = buffer ? slot_bytes(source, buffer, &others) : operand_bytes(source, step->call);

    for (guint i = 0; i < inner->len; i++)
        bytes *= loop_fixed_turns(inner->pdata[i]);
    return judge_size(check, step, matrix, loop, bytes, others);
}

/* The buffer in L1 that a step loads from GM; or NULL. */
static const struct symbol *loaded_l1_buffer(const struct step *step)
{
    const struct symbol *buffer =
        is_api_call(step->call, "DataCopy DataCopyPad LoadData") &&
                syntax_type(syntax_argument(step->call, 1)).kind == TYPE_GLOBAL_TENSOR
            ? tensor_buffer(syntax_argument(step->call, 0))
            : NULL;

    return buffer && is_l1_position(buffer->type.position) ? buffer : NULL;
}

static enum verdict review_reloads(struct check *check)
{
    if (!uses_cube(check->subject->source))
        return VERDICT_NOT_APPLICABLE;

    g_auto(Walk) walk = kernel_walk(check->subject->source);
    bool has_load = false;
    bool is_sure = true;

    /* A store to the matrix may be among the steps that are missing. */
    if (walk.is_cut_short)
        return VERDICT_UNKNOWN;
    for (guint i = 0; i < walk.steps->len; i++) {
        const struct step *step = walk.steps->pdata[i];
        const struct symbol *buffer = loaded_l1_buffer(step);
        bool is_setter = is_api_call(step->call, "SetTensorA SetTensorB");

        has_load |= buffer || is_setter;
        if (buffer ||
            (is_setter && syntax_type(syntax_argument(step->call, 0)).kind == TYPE_GLOBAL_TENSOR))
            is_sure &= review_load(check, &walk, step, buffer) == VERDICT_CLEAN;
    }
    return has_load && is_sure && !walk.is_cut_short ? VERDICT_CLEAN : VERDICT_UNKNOWN;
}

const struct check_type l1_reload_check = {"l1_reload", review_reloads, "block matrix",
                                           "l1_bytes small_bytes"};
