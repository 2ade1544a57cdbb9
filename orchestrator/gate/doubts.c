#include "orchestrator/gate/doubts.h"

#include <string.h>

#define ALL "all"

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
    return doubts;
}

struct text doubt_describe(const char *name)
{
    struct text way = text_lookup(g_str_has_suffix(name, " x2") ? "doubt.doubled" : "doubt.halved");

    return SAY(g_str_has_prefix(name, ALL " ") ? "doubt.all" : "doubt.one", WITH_TEXT("way", way),
               WITH("constant", "%.*s", (int)strcspn(name, " "), name));
}
