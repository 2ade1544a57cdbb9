/* Rewrites the operators of tests/fixtures/rewrites/, which all compute y = 2x + 1 in float32. */
#pragma once

#include "rewrites/rewrites.h"

/* A fixture in another spelling: pairs of old and new text, each of which must occur. */
struct variant {
    const char *fixture;
    const char *swaps[8];
};

struct draft {
    char *host, *kernel;
    const struct evidence *evidence; /* of one case, or NULL for a static review */
    unsigned choice;                 /* which value of each knob is taken; 0 is the best guess */
    struct plan plan;                /* of the last rewrite */
};

struct draft *draft_new(struct variant variant);
void draft_free(struct draft *draft);
typedef struct draft Draft; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Applies the idea with the chosen value of each knob. False if it is not offered. */
bool draft_rewrite(struct draft *draft, const char *idea_id);

/* Each fails the test and prints the sources unless its promise holds. */
void assert_rewritten(struct draft *draft, const char *idea_id);
void assert_not_offered(struct variant variant, const char *idea_id);
void assert_says(const struct draft *draft, const char *text);
void assert_lacks(const struct draft *draft, const char *text);
/* Right and without faults on 48 and on 40 cores, for each of `count` pairs of rows and columns. */
void assert_computes(const struct draft *draft, const int64_t (*shapes)[2], size_t count);
