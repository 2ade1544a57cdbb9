#include "orchestrator/gate/doubts.h"

#include <math.h>
#include <string.h>

#define ALL "all"

/* Arithmetic is counted in the host compiler's code. The vendor's compiler may already have spared
 * all that a change spares, so halving it is not doubt enough. The stack is not timed, though a
 * card reads it through the data cache, so a copy of GM on the stack gains only on paper. */
static const struct arithmetic_doubt {
    struct scenario scenario;
    const char *words;
    double largest_gain; /* that it can explain away */
} arithmetic_doubts[] = {
    {{"arithmetic x0", SCENARIO_ARITHMETIC, .factor = 0}, "doubt.arithmetic_free", INFINITY},
    {{"arithmetic x2", SCENARIO_ARITHMETIC, .factor = 2}, "doubt.arithmetic_doubled", INFINITY},
    /* A loop over cached data takes no time at all here, and its vector form could never win. */
    {{"arithmetic and hits x0", SCENARIO_ARITHMETIC, "scalar_hit_cycles", .factor = 0},
     "doubt.hits_free",
     8},
};

static const struct arithmetic_doubt *arithmetic_doubt_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arithmetic_doubts); i++)
        if (strcmp(name, arithmetic_doubts[i].scenario.name) == 0)
            return &arithmetic_doubts[i];
    return NULL;
}

static void add_both_ways(GArray **doubts, const char *constant)
{
    static const double factors[] = {0.5, 2};

    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        const char *name = internf("%s x%g", constant ? constant : ALL, factors[i]);

        APPEND(doubts, (&(struct scenario){name, SCENARIO_SCALED, constant, .factor = factors[i]}));
    }
}

GArray *doubts_list(const struct chip *chip)
{
    GArray *doubts = NULL;

    for (int i = 0; i < MODEL_COUNT; i++)
        if (!chip->model[i].calibrated)
            add_both_ways(&doubts, chip->model[i].key);
    if (doubts)
        add_both_ways(&doubts, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(arithmetic_doubts); i++)
        APPEND(&doubts, &arithmetic_doubts[i].scenario);
    return doubts;
}

bool doubt_applies(const char *name, double speedup)
{
    const struct arithmetic_doubt *doubt = arithmetic_doubt_named(name);

    return !doubt || speedup <= doubt->largest_gain;
}

struct text doubt_describe(const char *name)
{
    const struct arithmetic_doubt *doubt = arithmetic_doubt_named(name);

    if (doubt)
        return text_lookup(doubt->words);

    struct text way = text_lookup(g_str_has_suffix(name, " x2") ? "doubt.doubled" : "doubt.halved");

    return SAY(g_str_has_prefix(name, ALL " ") ? "doubt.all" : "doubt.one", WITH_TEXT("way", way),
               WITH("constant", "%.*s", (int)strcspn(name, " "), name));
}
