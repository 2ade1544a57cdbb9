/* Rule 4.9: the host code runs tensor operations of its own around the launch. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/values.h"
#include "checkers/gain.h"

#define WHOLE_COPIES "constant_pad_nd pad clone cat stack index_select index_copy_ repeat copy_"
#define STRIDED_VIEWS "transpose permute t expand expand_as"
#define TRANSFERS "CopyTensorHostToDevice cpu item"

/* Atomic stores and barriers in GM count on memory that was zeroed before the launch. */
static bool needs_zeros(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls =
        kernel_calls(source, "SetAtomicAdd SetAtomicMax SetAtomicMin SyncAll IBWait");

    return calls->len > 0;
}

static bool is_extra_work(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    (void)evidence;
    return site->kind == SITE_HOST && site->calls > 0 && site->at.file &&
           !(name_has(site->api, "zero") && needs_zeros(check->subject->source));
}

static double kernel_alone_speedup(const struct check *check, const struct evidence *evidence,
                                   const void *context)
{
    g_autoptr(GArray) sites = sites_where(check, evidence, is_extra_work);
    g_autoptr(GArray) lines = site_lines(sites);

    (void)context;
    if (!lines)
        return 1;
    return what_if(check, evidence, (struct scenario){.kind = SCENARIO_FREE_LINES, .lines = lines});
}

static enum verdict review_runs(struct check *check)
{
    struct prospect prospect = prospect_of(check, kernel_alone_speedup, NULL);
    g_autoptr(GArray) sites = sites_where(check, prospect.best, is_extra_work);

    EACH (const struct site_stats, site, sites)
        check_report(check, site->at, prospect.speedup,
                     MESSAGE(check, "timed", WITH("case", "%zu", prospect.best_index),
                             WITH("call", "%s", site->api),
                             WITH("host_us", "%.1f", sites_busy_us(sites)),
                             WITH("time_us", "%.1f", prospect.best->time_us)));
    return VERDICT_CLEAN;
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

/* Plain contiguous() and to() do nothing for most inputs, so only a run can blame them. */
static const char *message_for(const struct syntax *call)
{
    bool is_torch =
        call->receiver || name_has(call->qualifier, "at") || name_has(call->qualifier, "torch");

    if (!is_torch)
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

    if (check->subject->evidence_count)
        return review_runs(check);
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
                                           .messages = "timed copy transfer"};
