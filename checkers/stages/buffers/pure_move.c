/* Rule 3.2: tiles that are loaded, copied within UB and stored, with nothing computed. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/moves.h"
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

static void review_source(struct check *check)
{
    g_autoptr(GArray) moves = pure_moves(check->subject);

    EACH (const struct pure_move, move, moves)
        check_report(check, syntax_location(move->call), NAN,
                     MESSAGE(check, "queues", WITH("api", "%s", move->call->name),
                             WITH("from", "%s", move->from->name),
                             WITH("to", "%s", move->to->name)));
}

static enum verdict review_moves(struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);

    if (!copies || is_stub(check->subject->source))
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count)
        review_runs(check);
    else
        review_source(check);
    return VERDICT_CLEAN;
}

const struct check_type pure_move_check = {"pure_move", review_moves, "run queues", ""};
