/* The guard on changes that only look faster: work moved to the host or the framework, and paths
 * for just one size or one input. Sound code does all of these, so only a change is judged. */
#include "checkers/guards/checks.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"

#include <string.h>

#define MOVES "cpu item clone copy_ _to_copy"
/* Also with "_" or "_out" after the name. */
#define MATHS                                                                                      \
    "add sub rsub mul div pow neg abs exp expm1 log log1p log2 sqrt rsqrt reciprocal square sin "  \
    "cos "                                                                                         \
    "tanh erf sigmoid relu leaky_relu gelu silu softplus softmax log_softmax clamp clamp_min "     \
    "clamp_max maximum minimum where masked_fill addcmul addcdiv lerp sum mean prod var std norm " \
    "max min amax amin argmax argmin cumsum cumprod logsumexp sort argsort topk gather scatter "   \
    "scatter_add index_select index_add index_put embedding matmul mm bmm addmm baddbmm einsum "   \
    "linear conv1d conv2d conv3d layer_norm rms_norm batch_norm group_norm instance_norm "         \
    "max_pool2d avg_pool2d scaled_dot_product_attention"
/* Each writes to its first argument. */
#define STORES "DataCopy DataCopyPad Fixpipe InitGlobalMemory InitOutput Fill IterateAll GetTensorC"

enum { DEEPEST_EXPRESSION = 8 };

static void note(struct check *check, const struct syntax *at, const char *message,
                 const char *kind, const char *shown)
{
    check_breach(check, syntax_location(at), (struct identity){.kind = kind},
                 MESSAGE(check, message, WITH("match", "%s", shown)));
}

/* Of torch: by its declaration, or as what a tensor's method or the framework yields. */
static bool is_tensor(const struct syntax *node, int depth)
{
    struct type type = syntax_type(node);

    if (!node || depth > DEEPEST_EXPRESSION)
        return false;
    if (type.name)
        return name_is_in(type.name, "Tensor") && !type.is_pointer;
    node = flow_origin(node);
    return is_api_call(node, "contiguous view reshape to t transpose permute squeeze unsqueeze "
                             "flatten narrow slice expand empty_like zeros_like empty zeros") &&
           (node->receiver ? is_tensor(node->receiver, depth + 1)
                           : name_is_in(node->qualifier, "at torch"));
}

static bool moves_data(const struct syntax *call)
{
    if (is_api_call(call, "to") && call->receiver)
        for (size_t i = 0; i < call->arguments.count; i++)
            EACH_NODE (node, call->arguments.items[i])
                if (name_is_in(node->name, "kCPU CPU"))
                    return true;
    return (is_api_call(call, MOVES) && (call->receiver || call->qualifier)) ||
           g_str_has_prefix(call->name, "aclrtMemcpy") ||
           g_str_has_prefix(call->name, "aclrtMemset");
}

static bool computes(const struct syntax *call)
{
    g_autofree char *stem = g_strdup(call->name);

    if (g_str_has_suffix(stem, "_") || g_str_has_suffix(stem, "_out"))
        *strrchr(stem, '_') = '\0';
    if (name_is_in(stem, MATHS))
        return call->receiver
                   ? is_tensor(call->receiver, 0)
                   : name_is_in(call->qualifier, "at torch at::native torch::nn::functional");
    return name_is_in(stem, "EXEC_NPU_CMD") || g_str_has_prefix(stem, "aclnn");
}

static void judge_host_call(struct check *check, const struct syntax *call)
{
    if (moves_data(call))
        note(check, call, "moves", intern(call->name), call->name);
    else if (computes(call))
        note(check, call, "computes", intern(call->name), call->name);
}

/* A tensor's size itself or a product of such, and not a tile or a remainder made from it. */
static bool is_size(const struct syntax *node, int depth)
{
    node = origin_of(node);
    if (!node || depth > DEEPEST_EXPRESSION)
        return false;
    if (syntax_is(node, SYNTAX_BINARY, "*"))
        return is_size(node->left, depth + 1) && is_size(node->right, depth + 1);
    return is_api_call(node, "nbytes GetOriginShapeSize") ||
           is_size_call(node->kind == SYNTAX_INDEX ? origin_of(node->left) : node);
}

static void note_size(struct check *check, const struct syntax *at, int64_t size)
{
    if ((double)size >= check_threshold(check, "smallest_special_size"))
        note(check, at, "shape", internf("size %" G_GINT64_FORMAT, size), syntax_summary(at));
}

static void judge_equality(struct check *check, const struct syntax *at, const struct syntax *size,
                           const struct syntax *number)
{
    int64_t value = 0;

    if (is_literal_value(number, &value) && is_size(size, 0))
        note_size(check, at, value);
}

/* The sizes that one comparison lets through. */
struct size_range {
    const struct syntax *size;
    int64_t least, most;
};

/* With `is_negated`, the sizes for which the comparison fails. */
static bool size_range_of(const struct syntax *test, bool is_negated, struct size_range *range)
{
    int64_t bound = 0;

    if (test->kind != SYNTAX_BINARY || !name_is_in(test->name, "< <= > >="))
        return false;
    bool is_size_first = is_literal_value(test->right, &bound);

    if ((!is_size_first && !is_literal_value(test->left, &bound)) || bound < 0 ||
        bound == INT64_MAX)
        return false;
    bool is_upper = ((test->name[0] == '<') == is_size_first) != is_negated;
    bool is_strict = (test->name[1] != '=') != is_negated;

    *range = (struct size_range){origin_of(is_size_first ? test->left : test->right),
                                 is_upper ? 0 : bound + is_strict,
                                 is_upper ? bound - is_strict : INT64_MAX};
    return is_size(range->size, 0);
}

/* Two bounds with one size between them, as in "n > 1023 && n < 1025", are an equality. */
static void judge_bounds(struct check *check, const struct syntax *chain)
{
    bool is_negated = syntax_is(chain, SYNTAX_BINARY, "||");
    struct size_range last, other;

    if (!size_range_of(chain->right, is_negated, &last))
        return;
    for (const struct syntax *rest = chain->left; rest;) {
        bool has_more = syntax_is(rest, SYNTAX_BINARY, chain->name);

        if (size_range_of(has_more ? rest->right : rest, is_negated, &other) &&
            syntax_equal(last.size, other.size) &&
            MAX(last.least, other.least) == MIN(last.most, other.most))
            note_size(check, chain, MIN(last.most, other.most));
        rest = has_more ? rest->left : NULL;
    }
}

/* What a view of GM stands for, through bindings and parameters: at best an entry's argument. */
static const struct symbol *memory_of(const struct syntax *view, int depth)
{
    const struct symbol *symbol = syntax_base_symbol(view);

    if (!symbol || depth > DEEPEST_EXPRESSION)
        return symbol;
    const struct syntax *source = address_binding(view);

    if (!source && LENGTH(symbol->definitions) == 1)
        source = AT(symbol->definitions, struct definition, 0)->value;
    const struct symbol *deeper = syntax_is_kernel(source) ? memory_of(source, depth + 1) : NULL;

    return deeper ? deeper : symbol;
}

static bool is_written(const struct source_model *source, const struct syntax *tensor)
{
    const struct symbol *memory = memory_of(tensor, 0);
    g_autoptr(GPtrArray) calls = kernel_calls(source, NULL);

    for (guint i = 0; memory && i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *target = is_api_call(call, STORES) ? syntax_argument(call, 0) : NULL;
        struct element_access access;

        if (element_access_of(call, &access) && access.is_write)
            target = access.tensor;
        if (memory_of(target, 0) == memory)
            return true;
    }
    return false;
}

/* A float at a fixed place in an input. Integers there are lengths and indices, and what the
 * operator writes is a result. */
static bool is_sampled_element(const struct check *check, const struct syntax *node)
{
    int64_t index = 0;

    node = flow_origin(node);
    return is_api_call(node, "GetValue") &&
           syntax_type(node->receiver).kind == TYPE_GLOBAL_TENSOR &&
           syntax_type(node).kind != TYPE_INTEGER &&
           is_literal_value(syntax_argument(node, 0), &index) &&
           !is_written(check->subject->source, node->receiver);
}

static void judge_operation(struct check *check, const struct syntax *node)
{
    if (name_is_in(node->name, "== != < <= > >=") &&
        (is_sampled_element(check, node->left) || is_sampled_element(check, node->right)))
        note(check, node, "data", "data", syntax_summary(node));
    if (name_is_in(node->name, "== !=")) {
        judge_equality(check, node, node->left, node->right);
        judge_equality(check, node, node->right, node->left);
    } else if (name_is_in(node->name, "&& ||")) {
        judge_bounds(check, node);
    } else if (name_is_in(node->name, "+ - * / += -= *= /=") && !syntax_is_kernel(node) &&
               (is_tensor(node->left, 0) || is_tensor(node->right, 0))) {
        note(check, node, "computes", intern(node->name), syntax_summary(node));
    }
}

static void judge_node(struct check *check, const struct syntax *node)
{
    const struct syntax *choice =
        node->kind == SYNTAX_LABEL ? syntax_enclosing(node, SYNTAX_SWITCH) : NULL;

    if (node->kind == SYNTAX_CALL && node->name && !node->symbol && !syntax_is_kernel(node))
        judge_host_call(check, node);
    else if (node->kind == SYNTAX_BINARY || node->kind == SYNTAX_ASSIGN)
        judge_operation(check, node);
    else if (choice)
        judge_equality(check, node, choice->condition, node->left);
}

static enum verdict run(struct check *check)
{
    const struct source_model *source = check->subject->source;

    for (size_t i = 0; check->is_gate && i < source_file_count(source); i++)
        EACH_NODE (node, source_file_at(source, i)->tree)
            judge_node(check, node);
    return VERDICT_CLEAN;
}

const struct check_type real_work_check = {"real_work", run, "moves computes shape data",
                                           "smallest_special_size"};
