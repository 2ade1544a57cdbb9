/* Rule 3.3: whole repeats and their remainder are issued as two calls. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/stages/sites.h"

/* "{1, 1, 1, 8, 8, 8}": block strides of 1, then repeat strides of a whole repeat. A Cast's
 * narrower side moves on by less. */
static bool is_dense_list(const struct syntax *call, const struct syntax *list)
{
    for (size_t i = 0; i < list->arguments.count; i++) {
        int64_t stride = 0;
        const struct syntax *item = syntax_uncast(list->arguments.items[i]);
        bool is_block_stride = i < list->arguments.count / 2;

        if (!flow_constant(item, &stride))
            stride = name_has(item->name, "DEFAULT_") ? (is_block_stride ? 1 : 8) : 0;
        if (is_block_stride ? stride != 1
                            : stride != 8 && !(is_api_call(call, "Cast") && stride == 4))
            return false;
    }
    return true;
}

static bool has_dense_strides(const struct vector_call *vector)
{
    const struct syntax *strides = syntax_argument(vector->call, vector->operands + 2);
    const struct symbol *variable = strides->kind == SYNTAX_NAME ? strides->symbol : NULL;
    int64_t block = 0;
    int64_t repeat = 0;

    if (is_api_call(vector->call, "Duplicate"))
        return flow_constant(strides, &block) && block == 1 &&
               flow_constant(syntax_argument(vector->call, vector->operands + 3), &repeat) &&
               repeat == 8;
    for (size_t i = 0; variable && i < variable->uses.count; i++)
        if (variable->uses.items[i]->parent->kind == SYNTAX_MEMBER)
            return false;
    if (variable && variable->kind != SYMBOL_LOCAL && !variable->declaration->right)
        return false;
    strides = variable ? variable->declaration->right : strides;
    return !strides || ((strides->kind == SYNTAX_LIST || strides->kind == SYNTAX_CALL) &&
                        !strides->symbol && is_dense_list(vector->call, strides));
}

static bool is_dense_repeat_call(const struct syntax *node, struct vector_call *vector)
{
    return vector_call_of(node, vector) && vector->repeats &&
           !g_str_has_prefix(node->name, "Reduce") && has_dense_strides(vector);
}

/* Every tensor of `tail` lies further on in that of `main`, and every scalar is the same. */
static bool continues(const struct vector_call *tail, const struct vector_call *main)
{
    for (size_t i = 0; i < tail->operands; i++) {
        const struct syntax *later = syntax_argument(tail->call, i);
        const struct syntax *sooner = syntax_argument(main->call, i);

        if (i == 0 || later->kind == SYNTAX_INDEX || syntax_type(later).kind == TYPE_LOCAL_TENSOR
                ? later->kind != SYNTAX_INDEX || syntax_equal(later, sooner) ||
                      syntax_base_symbol(later) != syntax_base_symbol(sooner)
                : !syntax_equal(later, sooner))
            return false;
    }
    return true;
}

/* Two halves of a branch never both run. */
static bool are_alternatives(const struct syntax *first, const struct syntax *second)
{
    const struct syntax *branch = first;

    while ((branch = syntax_enclosing(branch, SYNTAX_IF)))
        if (syntax_contains(branch->otherwise, second) && syntax_contains(branch->body, first))
            return true;
    return false;
}

/* The call whose remainder `node` works on, or NULL. */
static const struct syntax *main_call_of(const struct syntax *node)
{
    struct vector_call tail;
    struct vector_call main;
    const struct syntax *found = NULL;
    int64_t repeats = 0;

    if (!is_dense_repeat_call(node, &tail) || !flow_constant(tail.repeats, &repeats) ||
        repeats != 1)
        return NULL;
    EACH_NODE (other, function_of(node))
        if (other->order < node->order && is_api_call(other, node->name) &&
            is_dense_repeat_call(other, &main) && continues(&tail, &main) &&
            !(flow_constant(main.repeats, &repeats) && repeats == 1) &&
            !are_alternatives(other, node))
            found = other;
    return found;
}

static bool is_tail_site(const struct check *check, const struct evidence *evidence,
                         const struct site_stats *site)
{
    (void)evidence;
    return site->kind == SITE_VECTOR && site->calls && main_call_of(site_call(check, site));
}

static enum verdict review_tail_masks(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, NULL);
    enum verdict verdict = VERDICT_NOT_APPLICABLE;
    struct vector_call vector;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *tail = calls->pdata[i];

        if (!vector_call_of(tail, &vector))
            continue;
        verdict = VERDICT_CLEAN;

        const struct syntax *main = check->subject->evidence_count ? NULL : main_call_of(tail);

        if (main)
            check_report(check, syntax_location(main), NAN,
                         MESSAGE(check, "pair", WITH("api", "%s", main->name),
                                 WITH("line", "%d", tail->line)));
    }
    if (check->subject->evidence_count)
        report_sites(check, &(struct site_fix){is_tail_site, gain_without, NULL});
    return verdict;
}

const struct check_type tail_mask_check = {"tail_mask", review_tail_masks, "run pair", ""};
