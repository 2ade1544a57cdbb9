/* The review: runs each rule's check, stage by stage, and ranks what they find. */
#include "checkers/review.h"

#include "checkers/check.h"
#include "checkers/design_review.h"
#include "checkers/guards/guards.h"

const char *const basis_names[] = {"none", "what_if", "screened", NULL};

static const struct field place_fields[] = {
    FIELD(struct location, file, STRING, NULL),
    FIELD(struct location, line, INT, NULL),
};
static const struct record_type place_type = RECORD_TYPE(struct location, place_fields);

static const struct field finding_fields[] = {
    FIELD(struct finding, rule, STRING, NULL),
    FIELD_LOCATION(struct finding, at),
    FIELD(struct finding, title, TEXT, NULL),
    FIELD(struct finding, message, TEXT, NULL),
    FIELD(struct finding, advice, TEXT, NULL),
    FIELD(struct finding, expected_speedup, DOUBLE, NULL),
    FIELD(struct finding, basis, ENUM, basis_names),
    FIELD(struct finding, excerpt, STRING, NULL),
    FIELD_LIST(struct finding, also, RECORD, &place_type),
    FIELD(struct finding, page, STRING, NULL),
    FIELD(struct finding, is_fixable, BOOL, NULL),
};
static const struct record_type finding_type = RECORD_TYPE(struct finding, finding_fields);

static const struct field review_fields[] = {
    FIELD_LIST(struct review, findings, RECORD, &finding_type),
    FIELD_LIST(struct review, clean, STRING, NULL),
    FIELD_LIST(struct review, not_applicable, STRING, NULL),
    FIELD_LIST(struct review, unknown, STRING, NULL),
    FIELD_LIST(struct review, negligible, RECORD, &finding_type),
    FIELD_LIST(struct review, suppressed, RECORD, &finding_type),
    FIELD_LIST(struct review, breaches, RECORD, &finding_type),
    FIELD_LIST(struct review, notes, TEXT, NULL),
};
const struct record_type review_type = RECORD_TYPE(struct review, review_fields);

/* The sort is stable, so equal gains stay in the order of the stages. */
static int compare_gains(const void *left, const void *right)
{
    double a = fmax(((const struct finding *)left)->expected_speedup, 0);
    double b = fmax(((const struct finding *)right)->expected_speedup, 0);
    return (a < b) - (a > b);
}

static bool is_asked_for(const struct rule *rule, const GArray *only, const GArray *skip)
{
    if (rule->stage == STAGE_GUARDS)
        return true;
    return (!LENGTH(only) || strings_contain(only, rule->id)) && !strings_contain(skip, rule->id);
}

static void apply_rule(struct review *review, const struct rule *rule,
                       const struct subject *subject)
{
    GArray **lists[] = {
        [VERDICT_CLEAN] = &review->clean,
        [VERDICT_NOT_APPLICABLE] = &review->not_applicable,
        [VERDICT_UNKNOWN] = &review->unknown,
    };
    g_auto(Check) check = {.rule = rule, .subject = subject};
    enum verdict verdict = rule->check->run(&check);
    bool is_guard = rule->stage == STAGE_GUARDS;

    if (check.trouble.in[LANGUAGE_EN])
        APPEND(&review->notes, &check.trouble);
    if (LENGTH(check.sightings)) {
        struct finding finding = check_fold(&check);
        APPEND(is_guard ? &review->breaches : &review->findings, &finding);
    } else if (!is_guard) {
        strings_add(lists[verdict], rule->id);
    }
}

void review_run(struct review *review, const struct rule_base *rules, const struct subject *subject,
                const GArray *only, const GArray *skip)
{
    *review = (struct review){.notes = design_review(subject)};
    EACH (const struct rule, rule, rules->rules)
        if (is_asked_for(rule, only, skip))
            apply_rule(review, rule, subject);
    if (review->findings)
        g_array_sort(review->findings, compare_gains);
}

void review_add_faults(struct review *review, const struct rule_base *rules, const GArray *faults)
{
    EACH (const struct rule, rule, rules->rules) {
        g_auto(Check) check = {.rule = rule};

        EACH (const struct fault, fault, faults)
            if (fault->severity == SEVERITY_ERROR && guard_of_fault(rules, fault) == rule)
                check_report(&check, fault->at, NAN, text_plain(fault->message));
        if (LENGTH(check.sightings)) {
            struct finding finding = check_fold(&check);
            APPEND(&review->breaches, &finding);
        }
    }
}
