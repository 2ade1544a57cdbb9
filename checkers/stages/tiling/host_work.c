/* Rule 4.9: the host code runs tensor operations of its own around the launch. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/stages/sites.h"

#include <string.h>

#define WHOLE_COPIES "constant_pad_nd pad clone cat stack index_select index_copy_ repeat copy_"
#define STRIDED_VIEWS "transpose permute t expand expand_as"
#define TRANSFERS "CopyTensorHostToDevice cpu item"
#define ZERO_FILLS "zeros zeros_like new_zeros zero_"
#define TORCH_SCOPES "at torch at_npu torch_npu TorchNpuHelper"

/* Atomic stores and barriers in GM count on memory that was zeroed before the launch. */
static bool needs_zeros(const struct source_model *source)
{
    return kernel_has_call(source, ATOMIC_MODES " " CORE_BARRIERS);
}

/* A run names a function with its scope: "at::zeros". */
static bool is_zero_fill(const char *api)
{
    const char *colon = api ? strrchr(api, ':') : NULL;

    return name_is_in(colon ? colon + 1 : api, ZERO_FILLS);
}

static bool is_extra_work(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    (void)evidence;
    return site->kind == SITE_HOST && site->calls > 0 && site->at.file &&
           !(is_zero_fill(site->api) && needs_zeros(check->subject->source));
}

/* A cache, or an option that is seldom given, may keep a call from running. */
static bool is_in_branch(const struct syntax *call)
{
    return syntax_enclosing(call, SYNTAX_IF) || syntax_enclosing(call, SYNTAX_CONDITIONAL) ||
           syntax_enclosing(call, SYNTAX_LAMBDA);
}

/* A view of some columns; the first axis can be cut without a copy. */
static bool cuts_rows_short(const struct syntax *view)
{
    int64_t axis = 0;

    return is_api_call(view, "narrow slice") && flow_constant(syntax_argument(view, 0), &axis) &&
           axis != 0;
}

/* Else it is the host's own data, such as a tiling. */
static bool comes_from_argument(const struct syntax *tensor)
{
    g_autoptr(GPtrArray) slice = flow_slice(tensor);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (is_api_call(node, "from_blob"))
            return false;
        if (node->symbol && node->symbol->kind == SYMBOL_PARAMETER)
            return true;
    }
    return false;
}

static bool is_in_torch_scope(const struct syntax *call)
{
    g_auto(GStrv) scopes = g_strsplit(call->qualifier ? call->qualifier : "", "::", 0);

    for (char **scope = scopes; *scope; scope++)
        if (name_is_in(*scope, TORCH_SCOPES))
            return true;
    return false;
}

/* Plain contiguous() and to() do nothing for most inputs, so only a run can blame them. */
static const char *message_for(const struct syntax *call)
{
    if (!call->receiver && !is_in_torch_scope(call))
        return NULL;
    if (is_api_call(call, TRANSFERS))
        return is_in_branch(call) ? NULL : "transfer";
    if (is_api_call(call, "copy_") && !comes_from_argument(syntax_argument(call, 0)))
        return is_in_branch(call) ? NULL : "transfer";
    if (is_api_call(call, "contiguous")) {
        const struct syntax *view = flow_origin(call->receiver);

        return is_api_call(view, STRIDED_VIEWS) || cuts_rows_short(view) ? "copy" : NULL;
    }
    return is_api_call(call, WHOLE_COPIES) ? "copy" : NULL;
}

static void report_calls(struct check *check, const struct syntax *wrapper)
{
    EACH_NODE (call, wrapper->body) {
        const char *message = call->kind == SYNTAX_CALL ? message_for(call) : NULL;

        if (message)
            check_report(check, syntax_location(call), NAN,
                         MESSAGE(check, message, WITH("call", "%s", call->name)));
    }
}

static enum verdict review_host_work(struct check *check)
{
    const GArray *launches = source_launches(check->subject->source);
    g_autoptr(GHashTable) wrappers = g_hash_table_new(NULL, NULL);

    if (check->subject->evidence_count) {
        report_sites(check, &(struct site_fix){is_extra_work, gain_without, NULL});
        return VERDICT_CLEAN;
    }
    EACH (const struct launch, launch, launches) {
        const struct syntax *wrapper = function_of(launch->call);

        /* A tiling function holds no tensors. */
        if (launch->style != LAUNCH_SET_BLOCK_DIM && wrapper &&
            g_hash_table_add(wrappers, (void *)wrapper))
            report_calls(check, wrapper);
    }
    if (launches && !g_hash_table_size(wrappers))
        return VERDICT_NOT_APPLICABLE;
    return VERDICT_UNKNOWN;
}

const struct check_type host_work_check = {"host_work", review_host_work,
                                           .messages = "run copy transfer"};
