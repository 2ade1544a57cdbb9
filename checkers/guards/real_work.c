/* The guard on changes that only look faster: work moved to the host or the framework, and paths
 * for just one size or one input. Sound code does all of these, so only a change is judged. */
#include "checkers/guards/checks.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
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
    return is_size_call(node->kind == SYNTAX_INDEX ? origin_of(node->left) : node);
}

static void judge_equality(struct check *check, const struct syntax *at, const struct syntax *size,
                           const struct syntax *number)
{
    int64_t value = 0;

    if (is_literal_value(number, &value) &&
        (double)value >= check_threshold(check, "smallest_special_size") && is_size(size, 0))
        note(check, at, "shape", internf("size %" G_GINT64_FORMAT, value), syntax_summary(at));
}

/* A float at a fixed place in GM. Integers there are lengths and indices. */
static bool is_sampled_element(const struct syntax *node)
{
    int64_t index = 0;

    node = flow_origin(node);
    return is_api_call(node, "GetValue") &&
           syntax_type(node->receiver).kind == TYPE_GLOBAL_TENSOR &&
           syntax_type(node).kind != TYPE_INTEGER &&
           is_literal_value(syntax_argument(node, 0), &index);
}

static void judge_operation(struct check *check, const struct syntax *node)
{
    if (name_is_in(node->name, "== !=")) {
        judge_equality(check, node, node->left, node->right);
        judge_equality(check, node, node->right, node->left);
        if (is_sampled_element(node->left) || is_sampled_element(node->right))
            note(check, node, "data", "data", syntax_summary(node));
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
