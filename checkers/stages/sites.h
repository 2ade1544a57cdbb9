/* What rules do with the sites of a run: pick some, ask what mending them all would gain, and
 * report those of the case that gains most. */
#pragma once

#include "checkers/facts/evidence.h"
#include "checkers/gain.h"

typedef bool site_test(const struct check *check, const struct evidence *evidence,
                       const struct site_stats *site);
/* Copies of the sites that pass `test` (struct site_stats), the busiest first; NULL for none. */
GArray *sites_where(const struct check *check, const struct evidence *evidence, site_test *test);
/* Its call in the source, or NULL. */
const struct syntax *site_call(const struct check *check, const struct site_stats *site);

struct site_fix {
    site_test *test;
    /* `sites` (struct site_stats) has those that passed, of which there is one at least. */
    double (*gain)(const struct check *check, const struct evidence *evidence, const GArray *sites);
    /* The name of a site's message; without this it is "run". Its blanks are api, calls,
     * core_calls, size, busy_us, all_busy_us (of the sites together), time_us and case. */
    const char *(*message)(const struct check *check, const struct site_stats *site);
};

void report_sites(struct check *check, const struct site_fix *fix);

/* A gain: the sites' calls are not made. */
double gain_without(const struct check *check, const struct evidence *evidence,
                    const GArray *sites);
/* A gain: their work is done in bulk, and what waits for it element by element no longer does. */
double gain_in_bulk(const struct check *check, const struct evidence *evidence,
                    const GArray *sites);
