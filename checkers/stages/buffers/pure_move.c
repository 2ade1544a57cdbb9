/* Rule 3.2: tiles that are loaded, copied within UB and stored, with nothing computed. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/values.h"
#include "checkers/gain.h"

enum { MAX_HOPS = 4 };

/* Is a pointer or a global tensor only passed on, or cast to void, and never read or written? */
static bool is_ignored(const struct symbol *symbol, int hops)
{
    for (size_t i = 0; i < symbol->uses.count; i++) {
        const struct syntax *use = symbol->uses.items[i];
        const struct syntax *call = syntax_enclosing(use, SYNTAX_CALL);
        const struct symbol *next = is_api_call(call, "SetGlobalBuffer")
                                        ? syntax_base_symbol(call->receiver)
                                        : symbol_for_argument(use);
        bool is_voided =
            use->parent->kind == SYNTAX_CAST && use->parent->parent->kind == SYNTAX_STATEMENT;

        if (!is_voided && next != symbol && !(next && hops > 0 && is_ignored(next, hops - 1)))
            return false;
    }
    return true;
}

/* A kernel that ignores an input does not do its operator's work yet, so its copy is a stand-in. */
static bool is_stub(const struct source_model *source)
{
    struct syntax_list functions = source_nodes(source, SYNTAX_FUNCTION);

    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *entry = functions.items[i];

        for (size_t j = 0; entry->body && entry->symbol->is_entry && j < entry->arguments.count;
             j++) {
            const struct symbol *parameter = entry->arguments.items[j]->symbol;

            if (parameter && parameter->type.is_gm && !name_has(parameter->name, "workspace") &&
                !name_has(parameter->name, "tiling") && is_ignored(parameter, MAX_HOPS))
                return true;
        }
    }
    return false;
}

/* Those of the lines that do little else. */
static GArray *moves_of(const struct evidence *evidence)
{
    GArray *moves = habits_of_kind(evidence, HABIT_PURE_MOVE);

    for (guint i = LENGTH(moves); i-- > 0;) {
        const struct habit *move = AT(moves, struct habit, i);
        const struct site_stats *site = site_at(evidence, move->at, SITE_COPY_LOCAL);

        site = site ? site : site_at(evidence, move->at, SITE_VECTOR);
        if (!site || 2 * move->calls < site->calls)
            g_array_remove_index(moves, i);
    }
    return moves;
}

static double unmoved_speedup(const struct check *check, const struct evidence *evidence,
                              const void *context)
{
    g_autoptr(GArray) moves = moves_of(evidence);
    g_autoptr(GArray) lines = NULL;

    (void)context;
    EACH (const struct habit, move, moves)
        lines_add(&lines, move->at);
    if (!lines)
        return 1;
    return what_if(check, evidence, (struct scenario){.kind = SCENARIO_FREE_LINES, .lines = lines});
}

static void review_runs(struct check *check)
{
    struct prospect prospect = prospect_of(check, unmoved_speedup, NULL);
    g_autoptr(GArray) moves = moves_of(prospect.best);

    EACH (const struct habit, move, moves)
        check_report(check, move->at, prospect.speedup,
                     MESSAGE(check, "run", WITH("size", "%s", text_bytes((double)move->bytes)),
                             WITH("line", "%d", move->other.line),
                             WITH("case", "%zu", prospect.best_index)));
}

/* The queue that a local variable got its tensor from by `taker`, if nothing but `move` and that
 * queue's own calls use the variable; else NULL. */
static const struct symbol *sole_queue(const struct syntax *tensor, const struct syntax *move,
                                       const char *taker)
{
    const struct symbol *variable = tensor->kind == SYNTAX_NAME ? tensor->symbol : NULL;
    const struct syntax *origin = flow_origin(tensor);

    if (!variable || variable->kind != SYMBOL_LOCAL || !is_api_call(origin, taker))
        return NULL;
    for (size_t i = 0; i < variable->uses.count; i++) {
        const struct syntax *next = variable->uses.items[i];
        /* One variable often serves before the queue and after it. */
        bool is_gm_copy =
            is_api_call(next->parent, "DataCopy DataCopyPad") &&
            (syntax_type(syntax_argument(next->parent, 0)).kind == TYPE_GLOBAL_TENSOR ||
             syntax_type(syntax_argument(next->parent, 1)).kind == TYPE_GLOBAL_TENSOR);

        if (next->parent != move && !is_gm_copy && !is_assigned_to(next) &&
            !is_api_call(next->parent, "EnQue FreeTensor"))
            return NULL;
    }
    return syntax_base_symbol(origin->receiver);
}

/* Are the queue's tensors copied from GM, or to it, whole and with no other use?
 */
static bool is_only_copied(const struct symbol *queue, const struct syntax *move,
                           const GArray *copies, bool is_load)
{
    bool is_copied = false;

    EACH (const struct gm_copy, copy, copies) {
        if (copy->is_load != is_load || tensor_buffer(copy->local) != queue)
            continue;
        /* A tile that is put together from several copies may need its own buffer. */
        if (!sole_queue(copy->local, move, is_load ? "AllocTensor" : "DeQue"))
            return false;
        is_copied = true;
    }
    return is_copied;
}

static bool keeps_values(const struct syntax *call)
{
    const struct syntax *third = syntax_uncast(syntax_argument(call, 2));

    if (is_api_call(call, "DataCopy"))
        return call->arguments.count == 3 && syntax_type(third).kind != TYPE_OTHER &&
               third->kind != SYNTAX_LIST;
    if (call->arguments.count != 4 || !syntax_is(third, SYNTAX_LITERAL, NULL))
        return false;
    return name_is_in(third->name, is_api_call(call, "Adds") ? "0 0.0 0.0f 0.f" : "1 1.0 1.0f 1.f");
}

static void review_source(struct check *check, const GPtrArray *calls)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *move = calls->pdata[i];

        if (!keeps_values(move))
            continue;

        const struct symbol *to = sole_queue(syntax_argument(move, 0), move, "AllocTensor");
        const struct symbol *from = sole_queue(syntax_argument(move, 1), move, "DeQue");

        if (to && from && to != from && is_only_copied(from, move, copies, true) &&
            is_only_copied(to, move, copies, false))
            check_report(check, syntax_location(move), NAN,
                         MESSAGE(check, "queues", WITH("api", "%s", move->name),
                                 WITH("from", "%s", from->name), WITH("to", "%s", to->name)));
    }
}

static enum verdict review_moves(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, "DataCopy Adds Muls");
    g_autoptr(GArray) copies = gm_copies(check->subject);

    if (!copies || is_stub(check->subject->source))
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count)
        review_runs(check);
    else
        review_source(check, calls);
    return VERDICT_CLEAN;
}

const struct check_type pure_move_check = {"pure_move", review_moves, "run queues", ""};
