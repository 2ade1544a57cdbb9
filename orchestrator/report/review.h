/* The result of `optim review`, for people and as JSON. sarif.h has it for code scanning. */
#pragma once

#include "orchestrator/record/times.h"
#include "orchestrator/report/profile_files.h"

/* One operator's review. Everything is borrowed. */
struct review_report {
    const char *op;
    const char *operand;  /* what names it on a command line */
    struct location home; /* stands for the whole operator, where a place is needed */
    const struct rule_base *rules;
    const struct review *review;
    bool shows_all; /* also what is negligible or suppressed */

    const GArray *evidence;     /* struct evidence; NULL for a review of the source only */
    const GArray *cases;        /* struct run_case; NULL for a program */
    const GArray *case_numbers; /* guint: the case that each evidence is of; likewise */
    const struct backend_facts *backend;
    const char *shrunk_from;
    struct text why_static; /* if a simulation was wanted */
    struct text failure;    /* of a case, though there is evidence */

    const char *profile_path;              /* as --from has it, or NULL */
    const struct profile_report *measured; /* NULL unless that has launches of the operator */
};

bool review_is_near_limit(const struct review_report *report);
/* The simulated bottleneck, and the distance from the floor; no text without evidence. */
struct text say_review_bottleneck(const struct review_report *report);

/* The brief form, for one operator among many, leaves out the cases and the rules' states. */
void report_review(struct document *document, const struct review_report *report, bool is_brief);
/* Says where the pages are that findings name. */
void add_pages_note(struct document *document);

/* review_json.c */
void json_add_review(cJSON *object, const struct review_report *report, enum language language);
/* A finding's gain, its basis, and whether optim can fix it. */
void json_add_prospect(cJSON *object, const struct finding *finding);

/* review_sum.c: gives `object` the keys of one review, over all the `operators` that it holds. */
void json_sum_up_reviews(cJSON *object);

/* review_project.c: one line of the table that ends a review of several operators. */
struct review_row {
    const char *op, *operand;
    const char *how; /* a name of the catalogue's project.how */
    struct text failure;
    guint findings, guards, negligible, suppressed, unknown;
    struct text first, gain;
};
struct review_row review_row_of(const struct review_report *report);
void report_review_rows(struct document *document, const GArray *rows, bool shows_all);
/* That so many findings are out of sight; no text if none is. */
struct text say_hidden(guint negligible, guint suppressed);
