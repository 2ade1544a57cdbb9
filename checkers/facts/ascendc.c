/* What Ascend C's calls mean. */
#include "checkers/facts/ascendc.h"

#include "checkers/facts/values.h"

#include <string.h>

enum { ALIAS_DEPTH = 8 };

bool name_is_in(const char *name, const char *names)
{
    size_t length = name ? strlen(name) : 0;

    for (const char *at = length ? strstr(names, name) : NULL; at; at = strstr(at + 1, name))
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool name_has(const char *name, const char *word)
{
    return name && strcasestr(name, word);
}

bool is_api_call(const struct syntax *node, const char *names)
{
    return syntax_is(node, SYNTAX_CALL, NULL) && !node->symbol && name_is_in(node->name, names);
}

GPtrArray *kernel_calls(const struct source_model *source, const char *names)
{
    struct syntax_list all = source_nodes(source, SYNTAX_CALL);
    GPtrArray *calls = g_ptr_array_new();

    for (size_t i = 0; i < all.count; i++)
        if ((names ? is_api_call(all.items[i], names) : function_of(all.items[i]) != NULL) &&
            syntax_is_kernel(all.items[i]))
            g_ptr_array_add(calls, (void *)all.items[i]);
    return calls;
}

bool kernel_has_call(const struct source_model *source, const char *names)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, names);
    return calls->len > 0;
}

bool reads_total_size(const struct syntax *node)
{
    return is_api_call(node, "numel nbytes GetShapeSize GetOriginShapeSize");
}

bool reads_axis(const struct syntax *node)
{
    if (syntax_is(node, SYNTAX_INDEX, NULL))
        return is_api_call(flow_origin(origin_of(node->left)), "sizes");
    return is_api_call(node, "GetDim size") && node->arguments.count == 1;
}

bool is_size_call(const struct syntax *node)
{
    return syntax_is(node, SYNTAX_CALL, NULL) &&
           (reads_total_size(node) || reads_axis(node) || is_api_call(node, "sizes"));
}

const struct syntax *argument_for(const struct symbol *parameter, const struct syntax *call)
{
    for (size_t i = 0; parameter && i < call->arguments.count; i++)
        if (symbol_for_argument(call->arguments.items[i]) == parameter)
            return call->arguments.items[i];
    return NULL;
}

const struct site_stats *site_of_call(const struct evidence *evidence, const struct syntax *call)
{
    EACH (const struct site_stats, site, evidence->sites)
        if (site->at.file == call->file->path && call->line <= site->at.line &&
            site->at.line <= call->last_line && g_strcmp0(site->api, call->name) == 0)
            return site;
    return NULL;
}

static enum site_kind copy_kind(const struct subject *subject, const struct syntax *call)
{
    enum type_kind to = syntax_type(syntax_argument(call, 0)).kind;
    enum type_kind from = syntax_type(syntax_argument(call, 1)).kind;

    if (from == TYPE_GLOBAL_TENSOR)
        return SITE_COPY_IN;
    if (to == TYPE_GLOBAL_TENSOR)
        return SITE_COPY_OUT;
    if (to == TYPE_LOCAL_TENSOR && from == TYPE_LOCAL_TENSOR)
        return SITE_COPY_LOCAL;
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct site_stats *site = site_of_call(&subject->evidence[i], call);
        if (site)
            return site->kind;
    }
    return SITE_COPY_LOCAL;
}

static bool is_parameter_struct(const struct syntax *argument)
{
    struct type type = syntax_type(argument);
    const char *name =
        syntax_is(argument, SYNTAX_CALL, NULL) && !type.name ? argument->name : type.name;
    return argument->kind == SYNTAX_LIST || (name && g_str_has_suffix(name, "Params"));
}

GArray *gm_copies(const struct subject *subject)
{
    g_autoptr(GPtrArray) calls = kernel_calls(subject->source, "DataCopy DataCopyPad");
    GArray *copies = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *length = syntax_argument(call, 2);
        enum site_kind kind = copy_kind(subject, call);
        if (!length || (kind != SITE_COPY_IN && kind != SITE_COPY_OUT))
            continue;
        bool is_load = kind == SITE_COPY_IN;
        bool has_count = is_api_call(call, "DataCopy") && call->arguments.count == 3 &&
                         !is_parameter_struct(length);
        struct gm_copy copy = {call, syntax_argument(call, is_load ? 1 : 0),
                               syntax_argument(call, is_load ? 0 : 1), has_count ? length : NULL,
                               is_load};
        APPEND(&copies, &copy);
    }
    return copies;
}

/* "{bursts, length, ...}" itself, as a constructor's call, or as all that a function returns. */
static const struct syntax *parameter_list(const struct syntax *value)
{
    if (syntax_is(value, SYNTAX_CALL, NULL) && value->symbol &&
        value->symbol->kind == SYMBOL_FUNCTION) {
        g_autoptr(GArray) results = value_definitions(value);
        value = LENGTH(results) == 1 ? AT(results, struct definition, 0)->value : NULL;
    }
    return value && value->kind != SYNTAX_NAME && is_parameter_struct(value) ? value : NULL;
}

/* The one value that a field of a copy's parameters has; NULL if it may have others. */
static const struct syntax *parameter_field(const struct syntax *call, size_t index,
                                            const char *name)
{
    const struct syntax *given = syntax_argument(call, 2);
    const struct symbol *variable = given->kind == SYNTAX_NAME ? given->symbol : NULL;
    const struct syntax *field = NULL;

    if (!variable)
        return syntax_argument(parameter_list(given), index);
    if (variable->kind == SYMBOL_PARAMETER)
        return NULL;
    for (size_t i = 0; i < variable->uses.count; i++) {
        const struct syntax *user = variable->uses.items[i]->parent;

        if (user->kind != SYNTAX_MEMBER && !is_api_call(user, "DataCopy DataCopyPad"))
            return NULL;
        if (!syntax_is(user, SYNTAX_MEMBER, name) || !is_assigned_to(user))
            continue;
        if (field || !syntax_is(user->parent, SYNTAX_ASSIGN, "="))
            return NULL;
        field = user->parent->right;
    }

    const struct syntax *initial =
        syntax_argument(parameter_list(variable->declaration->right), index);
    return field && initial ? NULL : field ? field : initial;
}

bool gm_copy_is_one_burst(const struct gm_copy *copy)
{
    int64_t bursts = 0;
    return copy->count ||
           (flow_constant(parameter_field(copy->call, 0, "blockCount"), &bursts) && bursts == 1);
}

const struct syntax *gm_copy_length(const struct gm_copy *copy)
{
    if (!gm_copy_is_one_burst(copy))
        return NULL;
    return copy->count ? copy->count : parameter_field(copy->call, 1, "blockLen");
}

static int64_t length_bytes(const struct gm_copy *copy, int64_t units)
{
    if (units < 0 || units > INT32_MAX)
        return 0;
    if (copy->count)
        return units * tensor_smallest_element(copy->global);
    return is_api_call(copy->call, "DataCopyPad") ? units : units * CHIP_BLOCK_BYTES;
}

int64_t gm_copy_fixed_bytes(const struct gm_copy *copy)
{
    int64_t units = 0;
    return flow_constant(gm_copy_length(copy), &units) ? length_bytes(copy, units) : 0;
}

int64_t gm_copy_most_burst_bytes(const struct gm_copy *copy)
{
    const struct syntax *length =
        copy->count ? copy->count : parameter_field(copy->call, 1, "blockLen");
    int64_t units = 0;
    return flow_upper_bound(length, &units) ? length_bytes(copy, units) : 0;
}

int64_t gm_copy_most_bytes(const struct gm_copy *copy)
{
    return gm_copy_is_one_burst(copy) ? gm_copy_most_burst_bytes(copy) : 0;
}

struct ub_buffer ub_buffer_of(const struct syntax *call)
{
    const struct syntax *buffer = syntax_argument(call, 0);
    bool is_queue = call->arguments.count > 2;

    return (struct ub_buffer){call, syntax_base_symbol(buffer), syntax_summary(buffer),
                              is_queue ? syntax_argument(call, 1) : NULL,
                              syntax_argument(call, is_queue ? 2 : 1)};
}

GArray *ub_buffers(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, "InitBuffer");
    GArray *buffers = NULL;

    for (guint i = 0; i < calls->len; i++) {
        struct ub_buffer buffer = ub_buffer_of(calls->pdata[i]);
        const char *position = buffer.symbol ? buffer.symbol->type.position : NULL;
        if (buffer.bytes && (!position || g_str_has_prefix(position, "VEC")))
            APPEND(&buffers, &buffer);
    }
    return buffers;
}

const char *ub_buffer_name_at(const struct source_model *source, struct location at)
{
    const struct syntax *buffer = syntax_argument(source_call_at(source, at, "InitBuffer"), 0);
    return buffer ? syntax_summary(buffer) : "?";
}

const struct symbol *tensor_buffer(const struct syntax *tensor)
{
    for (int depth = 0; tensor && depth < ALIAS_DEPTH; depth++) {
        if (is_api_call(tensor, "AllocTensor DeQue Get GetWithOffset"))
            return syntax_base_symbol(tensor->receiver);
        const struct symbol *base = syntax_base_symbol(tensor);
        if (base && (base->type.kind == TYPE_BUFFER || base->type.kind == TYPE_QUEUE))
            return base;
        tensor = NULL;
        EACH (const struct definition, definition, base ? base->definitions : NULL)
            if (!tensor && definition->kind != DEFINITION_UPDATE)
                tensor = definition->value;
    }
    return NULL;
}

const char *tensor_name(const struct syntax *tensor)
{
    const struct symbol *base = syntax_base_symbol(tensor);
    return base ? base->name : NULL;
}

int64_t tensor_smallest_element(const struct syntax *tensor)
{
    unsigned dtypes = type_dtypes(syntax_type(tensor));
    size_t smallest = 0;

    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if ((dtypes & 1U << dtype) && (!smallest || dtype_size(dtype) < smallest))
            smallest = dtype_size(dtype);
    return (int64_t)smallest;
}
