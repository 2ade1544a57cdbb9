/* Rule 3.7: a vector call that changes nothing, or that the next one could do on its way. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/spare_passes.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/stages/sites.h"

enum spare { SPARE_NONE, SPARE_IDENTITY, SPARE_FILL, SPARE_PRODUCT, SPARE_TWICE };
static const char *const source_messages[] = {NULL, "identity", "fill", "product", "twice"};
static const char *const run_messages[] = {NULL, "run_identity", "run_fill", "run_product",
                                           "run_twice"};

static bool same_operand(const struct syntax *a, size_t in_a, const struct syntax *b, size_t in_b)
{
    return syntax_equal(syntax_argument(a, in_a), syntax_argument(b, in_b));
}

/* Into another tensor it is a move. */
static bool is_identity(const struct syntax *call)
{
    return is_moving_call(call) && same_operand(call, 0, call, 1);
}

static bool overwrites(const struct syntax *call, const struct syntax *tensor)
{
    struct vector_call vector;

    if (!vector_call_of(call, &vector) || !syntax_equal(syntax_argument(call, 0), tensor) ||
        name_is_in(call->name, "Axpy FusedMulAdd FusedMulAddRelu MulAddDst"))
        return false;
    for (size_t i = 1; i < vector.operands; i++)
        if (syntax_mentions(syntax_argument(call, i), syntax_base_symbol(tensor)))
            return false;
    return true;
}

/* Is what `first` wrote of no use once `second` has read it? */
static bool dies_in(const struct syntax *first, const struct syntax *second)
{
    const struct syntax *tensor = syntax_argument(first, 0);
    const struct symbol *variable = syntax_base_symbol(tensor);

    if (same_operand(first, 0, second, 0))
        return true;
    for (size_t i = 0; variable && i < variable->uses.count; i++) {
        const struct syntax *use = variable->uses.items[i];

        if (use->order > second->order && !syntax_contains(second, use) &&
            function_of(use) == function_of(second))
            return is_api_call(use->parent, "FreeTensor") || overwrites(use->parent, tensor);
    }
    return variable && variable->kind == SYMBOL_LOCAL;
}

static bool may_be_float(const struct syntax *tensor)
{
    unsigned dtypes = type_dtypes(syntax_type(tensor));

    return !dtypes || dtypes & (1U << OPTIM_FLOAT16 | 1U << OPTIM_FLOAT32);
}

static enum spare spare_of_pair(const struct syntax *first, const struct syntax *second)
{
    bool is_left = same_operand(first, 0, second, 1);
    bool is_right = same_operand(first, 0, second, 2);

    if (is_left == is_right)
        return SPARE_NONE;
    if (is_api_call(first, "Duplicate") && scalar_form_of(second, is_left ? 1 : 2))
        return SPARE_FILL;
    if (is_api_call(first, "Muls") && is_addend(second, is_left ? 1 : 2) &&
        same_operand(second, 0, second, is_left ? 2 : 1) && may_be_float(syntax_argument(first, 0)))
        return SPARE_PRODUCT;
    return is_api_call(first, "Adds Muls") && is_api_call(second, first->name) ? SPARE_TWICE
                                                                               : SPARE_NONE;
}

static enum spare spare_of(const struct syntax *call)
{
    struct vector_call first;
    struct vector_call second;

    if (!vector_call_of(call, &first) || !first.count || is_narrow_vector_call(call))
        return SPARE_NONE;
    if (is_identity(call))
        return SPARE_IDENTITY;
    if (!vector_call_of(next_call(call), &second) || !syntax_equal(first.count, second.count))
        return SPARE_NONE;

    enum spare spare = spare_of_pair(call, second.call);

    return spare != SPARE_NONE && dies_in(call, second.call) ? spare : SPARE_NONE;
}

static bool is_spare_site(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    (void)evidence;
    return site->kind == SITE_VECTOR && site->calls && spare_of(site_call(check, site));
}

static const char *site_message(const struct check *check, const struct site_stats *site)
{
    return run_messages[spare_of(site_call(check, site))];
}

static enum verdict review_spare_passes(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, "Adds Duplicate Muls");

    if (check->subject->evidence_count) {
        report_sites(check, &(struct site_fix){is_spare_site, gain_without, site_message});
        return VERDICT_CLEAN;
    }
    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        enum spare spare = spare_of(call);

        if (spare != SPARE_NONE)
            check_report(check, syntax_location(call), NAN,
                         MESSAGE(check, source_messages[spare], WITH("api", "%s", call->name)));
    }
    return VERDICT_CLEAN;
}

const struct check_type spare_pass_check = {
    "spare_pass", review_spare_passes,
    "identity fill product twice run_identity run_fill run_product run_twice", ""};
