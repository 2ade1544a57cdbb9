/* Rule 5.3: the vector core asks the cube core for each block, and waits for it. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/source/flow.h"

/* A loop over whole products, or one that hands them to the vector core itself, has no blocks that
 * the library could work on ahead. */
#define OWN_SCHEDULE "SetTensorA SetTensorB " CORE_SIGNALS

static bool takes_blocks_and_works(const struct syntax *loop)
{
    g_autoptr(GPtrArray) calls = syntax_calls(loop, NULL, true);
    bool takes = false;
    bool works = false;

    for (guint i = 0; i < calls->len; i++) {
        struct vector_call vector;

        if (is_api_call(calls->pdata[i], OWN_SCHEDULE))
            return false;
        takes |= is_api_call(calls->pdata[i], "GetTensorC");
        works |= vector_call_of(calls->pdata[i], &vector) ||
                 is_api_call(calls->pdata[i], LIBRARY_ROUTINES);
    }
    return takes && works;
}

static enum verdict review_iterations(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (!uses_cube(source))
        return VERDICT_NOT_APPLICABLE;

    g_autoptr(GPtrArray) calls = kernel_calls(source, "Iterate");
    enum verdict verdict = calls->len ? VERDICT_CLEAN : VERDICT_NOT_APPLICABLE;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *loop = syntax_repeating_loop(call);
        int64_t is_synchronous = 1;

        if (!call->receiver || !loop || !takes_blocks_and_works(loop))
            continue;
        if (call->template_arguments.count &&
            !flow_constant(call->template_arguments.items[0], &is_synchronous))
            verdict = VERDICT_UNKNOWN;
        else if (is_synchronous)
            check_report(
                check, syntax_location(call), NAN,
                MESSAGE(check, "loop", WITH("name", "%s", syntax_summary(call->receiver))));
    }
    return verdict;
}

const struct check_type sync_iterate_check = {"sync_iterate", review_iterations,
                                              .messages = "loop"};
