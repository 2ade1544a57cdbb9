/* What the rules about copies share. With a run, each names the copies to blame and the scenario
 * that mends them; without one, it reads the copies' source. */
#pragma once

#include "checkers/facts/addresses.h"
#include "checkers/stages/sites.h"

struct culprit {
    const struct site_stats *site;
    const char *message;   /* its name in the rule's file */
    int64_t bytes;         /* of the site's, those that the rule is about */
    struct location other; /* as in a habit */
};

struct remedy {
    GArray *culprits; /* none if the rule does not apply to the case */
    struct scenario scenario;
};
/* Adds a line to the scenario, with a share. A line that is there already keeps its own. */
void remedy_add_share(struct remedy *remedy, struct location at, double share);

struct traffic_rule {
    void (*prescribe)(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy);
    /* `copies` holds one struct gm_copy or more. */
    enum verdict (*read)(struct check *check, const GArray *copies);
};
enum verdict review_traffic(struct check *check, const struct traffic_rule *rule);

/* The bytes of a site's habits of one kind. `other`, unless NULL, gets that of the largest. */
int64_t habit_bytes(const struct evidence *evidence, const struct site_stats *site,
                    enum habit_kind kind, struct location *other);
/* Tails, parameters, indices and results are not: they move little beside the heaviest copy. */
bool is_main_copy(const struct evidence *evidence, const struct site_stats *site);
/* The site as the source has it. False if that does not show. */
bool copy_of_site(const struct check *check, const struct site_stats *site, struct gm_copy *copy);
/* Without a run: may the kernel's time be in a matmul or in loops over elements, so that how it
 * copies matters little? */
bool may_be_sideline(const struct check *check);

/* Rule 2.3 owns these, however short they are. */
bool is_row_by_row_site(const struct check *check, const struct evidence *evidence,
                        const struct site_stats *site);
bool is_row_by_row_copy(const struct gm_copy *copy);
