/* Rule 3.9: an innermost loop divides to find its indices. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vectorisable.h"
#include "checkers/gain.h"

/* The compiler turns a division by a constant into a product, and moves a steady one out. */
static bool is_index_division(const struct syntax *node, const struct counted_loop *counted)
{
    int64_t divisor = 0;

    return (node->kind == SYNTAX_BINARY || node->kind == SYNTAX_ASSIGN) &&
           name_is_in(node->name, "/ % /= %=") && syntax_type(node->left).kind == TYPE_INTEGER &&
           syntax_type(node->right).kind == TYPE_INTEGER &&
           syntax_uncast(node->right)->kind != SYNTAX_SIZEOF &&
           !flow_constant(node->right, &divisor) && flow_from_symbol(node->left, counted->counter);
}

struct dividing_loop {
    const struct syntax *loop, *first;
    int divisions;
};

static GArray *dividing_loops(const struct check *check)
{
    struct syntax_list loops = source_nodes(check->subject->source, SYNTAX_FOR);
    GArray *found = NULL;
    struct counted_loop counted;

    for (size_t i = 0; i < loops.count; i++) {
        struct dividing_loop dividing = {.loop = loops.items[i]};

        if (!syntax_is_kernel(dividing.loop) || !loop_is_innermost(dividing.loop) ||
            !flow_counted_loop(dividing.loop, &counted))
            continue;
        EACH_NODE (node, dividing.loop->body) {
            if (is_index_division(node, &counted)) {
                dividing.first = earlier(dividing.first, node);
                dividing.divisions++;
            }
        }
        if (dividing.divisions >= check_threshold(check, "min_divisions") &&
            !is_condemned_loop(dividing.loop))
            APPEND(&found, &dividing);
    }
    return found;
}

/* The calls of its most frequent site. */
static int64_t turns_of(const struct check *check, const struct evidence *evidence,
                        const struct syntax *loop)
{
    int64_t turns = 0;

    EACH (const struct site_stats, site, evidence->sites)
        if (site->calls > turns && site_loop(check->subject->source, site) == loop)
            turns = site->calls;
    return turns;
}

static bool is_hot(const struct check *check, const struct evidence *evidence,
                   const struct dividing_loop *dividing)
{
    return per_core(evidence, turns_of(check, evidence, dividing->loop)) >=
           check_threshold(check, "min_turns_per_core");
}

/* A counter that is stepped and compared takes each division's place. */
static double gain_with_counters(const struct check *check, const struct evidence *evidence,
                                 const void *loops)
{
    const struct chip *chip = check->subject->chip;
    struct scenario stepped = {.kind = SCENARIO_SCALED,
                               .constant = "scalar_division_cycles",
                               .factor = chip_constant(chip, MODEL_SCALAR_DECISION_CYCLES) /
                                         chip_constant(chip, MODEL_SCALAR_DIVISION_CYCLES)};

    EACH (const struct dividing_loop, dividing, loops)
        if (is_hot(check, evidence, dividing))
            return what_if(check, evidence, stepped);
    return 1;
}

static void report_run(struct check *check, const GArray *loops)
{
    struct prospect prospect = prospect_of(check, gain_with_counters, loops);

    EACH (const struct dividing_loop, dividing, loops)
        if (is_hot(check, prospect.best, dividing))
            check_report(check, syntax_location(dividing->first), prospect.speedup,
                         MESSAGE(check, "run", WITH("count", "%d", dividing->divisions),
                                 WITH("line", "%d", dividing->loop->line),
                                 WITH("turns", "%" G_GINT64_FORMAT,
                                      turns_of(check, prospect.best, dividing->loop)),
                                 WITH("case", "%zu", prospect.best_index)));
}

static enum verdict review_index_arithmetic(struct check *check)
{
    g_autoptr(GArray) loops = dividing_loops(check);

    if (check->subject->evidence_count) {
        report_run(check, loops);
        return VERDICT_CLEAN;
    }
    EACH (const struct dividing_loop, dividing, loops)
        check_report(check, syntax_location(dividing->first), NAN,
                     MESSAGE(check, "loop", WITH("count", "%d", dividing->divisions),
                             WITH("line", "%d", dividing->loop->line)));
    return VERDICT_CLEAN;
}

const struct check_type index_arithmetic_check = {"index_arithmetic", review_index_arithmetic,
                                                  "run loop", "min_divisions min_turns_per_core"};
