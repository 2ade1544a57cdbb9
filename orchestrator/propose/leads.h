/* One round's search: its leads, their candidates, and how those rank. */
#pragma once

#include "orchestrator/propose/screen.h"

struct search {
    const struct brief *brief;
    const GArray *ideas;   /* struct idea: all that the last kept round offers */
    guint limit;           /* of candidates, for now */
    GPtrArray *leads;      /* struct lead */
    GPtrArray *candidates; /* struct candidate: those from `screened` on wait for their turn */
    guint screened;
    GPtrArray *outlooks; /* struct outlook, into which leads point */
    GHashTable *seen;    /* variants, also those that made no candidate */
    const struct candidate *last_failure;
};

void search_start(struct search *search, const struct brief *brief, const GArray *ideas);
void search_clear(struct search *search);

bool review_has_finding(const struct review *review, const char *rule);
/* The rule that the idea goes by: its second if the review has found only that, or --only names
 * only that. */
const char *credited_rule(const struct brief *brief, const struct idea *idea);
/* Whether the run's settings and its earlier rounds leave room for the idea. */
bool brief_allows(const struct brief *brief, const struct idea *idea);
const char *lead_id(const struct candidate *base, const struct idea *idea);
const struct lead *search_add_lead(struct search *search, struct lead lead);

/* Each queues a candidate and returns it; or NULL if there is no room, it is known already, or it
 * makes no new source. */
struct candidate *queue_choice(struct search *search, const struct lead *lead, const guint *choice);
struct candidate *queue_rule(struct search *search, const struct lead *lead, struct size_rule rule);
/* The best guess, or else the next that can be written. */
struct candidate *queue_first_guess(struct search *search, const struct lead *lead);
/* Up to `count` that differ from `from` in one knob, better values first. Returns how many. */
guint queue_neighbours(struct search *search, const struct lead *lead, const guint *from,
                       guint count);

static inline struct candidate *candidate_at(const struct search *search, guint index)
{
    return search->candidates->pdata[index];
}

/* Each is false for NULL. */
bool candidate_is_sound(const struct candidate *candidate);
bool candidate_is_sure_gain(const struct candidate *candidate);
bool candidate_is_worth_a_round(const struct candidate *candidate);
/* The best screened candidate of `lead`; for NULL, the best that could be proposed. Or NULL. */
struct candidate *search_best(const struct search *search, const struct lead *lead);

/* The stages. Each queues what is to be screened next, within the limit. */

/* climb.c: other values for the leads that could still win. */
void queue_climb(struct search *search);
/* Notes a lead whose constant has turned out to decide the results, for the rest of the run. */
void bar_if_meaningful(const struct search *search, const struct lead *lead);
/* size_rule.c: where small and large cases want different values. */
void queue_size_rules(struct search *search);
/* look_ahead.c: the ideas that a candidate unlocks. */
bool queue_unlocked(struct search *search, GError **err);
