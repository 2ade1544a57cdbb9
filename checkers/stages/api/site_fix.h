/* What the rules of this stage do with a run: pick sites, ask what mending them all would gain, and
 * report those of the case that gains most. */
#pragma once

#include "checkers/facts/evidence.h"
#include "checkers/gain.h"

struct site_fix {
    site_test *test;
    /* `sites` (struct site_stats) has those that passed, of which there is one at least. */
    double (*gain)(const struct check *check, const struct evidence *evidence, const GArray *sites);
    /* The name of a site's message; without this it is "run". Its blanks are api, calls, size,
     * busy_us, time_us and case. */
    const char *(*message)(const struct check *check, const struct site_stats *site);
};

void report_sites(struct check *check, const struct site_fix *fix);

/* A gain: the sites' calls are not made. */
double gain_without(const struct check *check, const struct evidence *evidence,
                    const GArray *sites);
/* A gain: their work is done in bulk, and what waits for it element by element no longer does. */
double gain_in_bulk(const struct check *check, const struct evidence *evidence,
                    const GArray *sites);
