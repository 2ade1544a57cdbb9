/* The guard on accuracy that is traded for speed. The cases may be too mild to show such a loss. */
#include "checkers/guards/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

/* Library calls whose pages forbid a destination that overlaps the source. */
#define NOT_IN_PLACE                                                                               \
    "Tanh Erf Erfc Sin Cos Tan Sinh Cosh Asin Acos Atan Asinh Acosh Atanh Lgamma Digamma Sigmoid " \
    "Silu Swish"

static const struct {
    const char *rough, *exact;
} approximations[] = {
    {"Reciprocal", "Div"}, {"Rsqrt", "Sqrt"}, {"FasterGelu", "Gelu"}, {"FasterGeluV2", "Gelu"}};

static guint count_calls(const struct subject *subject, const char *name)
{
    g_autoptr(GPtrArray) calls = kernel_calls(subject->source, name);

    return calls->len;
}

/* Code that has the rough call may get it once more, as in a path for the tail, so long as no
 * exact call gives way to it. */
static bool only_repeats(const struct check *check, const char *rough, const char *exact)
{
    return check->before && count_calls(check->before, rough) &&
           count_calls(check->subject, exact) >= count_calls(check->before, exact);
}

static void find_approximations(struct check *check, const char *rough, const char *exact)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, rough);

    if (only_repeats(check, rough, exact))
        return;
    for (guint i = 0; i < calls->len; i++)
        check_breach(check, syntax_location(calls->pdata[i]), (struct identity){.kind = rough},
                     MESSAGE(check, "rough", WITH("api", "%s", rough), WITH("exact", "%s", exact)));
}

/* The mode of a Cast to a 16-bit float, if it always errs to one side; else NULL. */
static const char *biased_mode(const struct syntax *cast)
{
    const struct syntax *mode = flow_origin(syntax_argument(cast, 2));
    unsigned dtypes = type_dtypes(syntax_type(syntax_argument(cast, 0)));

    return mode && name_is_in(mode->name, "CAST_FLOOR CAST_CEIL CAST_TRUNC") &&
                   dtypes & (1U << OPTIM_FLOAT16 | 1U << OPTIM_BFLOAT16)
               ? mode->name
               : NULL;
}

static bool turns_hf32_on(const struct syntax *call)
{
    const struct syntax *mode = flow_origin(syntax_argument(call, 0));

    return !mode || !name_is_in(mode->name, "false 0 DISABLE");
}

static void find_coarse_modes(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, "Cast SetHF32 SetHF32Mode");

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const char *mode = is_api_call(call, "Cast") ? biased_mode(call)
                           : turns_hf32_on(call)     ? "HF32"
                                                     : NULL;

        if (mode)
            check_breach(
                check, syntax_location(call), (struct identity){.kind = intern(mode)},
                MESSAGE(check, "mode", WITH("api", "%s", call->name), WITH("mode", "%s", mode)));
    }
}

static void find_overlaps(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, NOT_IN_PLACE);

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *tensor = syntax_argument(call, 0);

        if (tensor && !call->receiver && syntax_equal(tensor, syntax_argument(call, 1)))
            check_breach(check, syntax_location(call),
                         (struct identity){.kind = intern(call->name)},
                         MESSAGE(check, "in_place", WITH("api", "%s", call->name),
                                 WITH("tensor", "%s", syntax_summary(tensor))));
    }
}

static enum verdict run(struct check *check)
{
    find_overlaps(check);
    /* How accurate an operator must be is its author's choice, so a review does not question it. */
    if (!check->is_gate)
        return VERDICT_CLEAN;
    for (size_t i = 0; i < G_N_ELEMENTS(approximations); i++)
        find_approximations(check, approximations[i].rough, approximations[i].exact);
    find_coarse_modes(check);
    return VERDICT_CLEAN;
}

const struct check_type numerics_check = {"numerics", run, .messages = "rough mode in_place"};
