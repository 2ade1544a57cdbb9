/* The review: runs each rule's check, stage by stage, and ranks what they find. */
#include "checkers/review.h"

#include "checkers/check.h"
#include "checkers/coverage.h"
#include "checkers/design_review.h"
#include "checkers/excerpt.h"
#include "checkers/guards/guards.h"
#include "checkers/suppression.h"
#include "checkers/team.h"

const char *const basis_names[] = {"none", "what_if", "screened", NULL};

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
    FIELD(struct finding, waiver, STRING, NULL),
    FIELD(struct finding, is_minor, BOOL, NULL),
    FIELD(struct finding, has_gap, BOOL, NULL),
    FIELD(struct finding, is_fixable, BOOL, NULL),
    FIELD(struct finding, fix_speedup, DOUBLE, NULL),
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
    FIELD_LIST(struct review, disagreements, RECORD, &disagreement_type),
};
const struct record_type review_type = RECORD_TYPE(struct review, review_fields);

static bool is_asked_for(const struct rule *rule, const GArray *only, const GArray *skip)
{
    if (rule->stage == STAGE_GUARDS)
        return true;
    return (LENGTH(only) ? strings_contain(only, rule->id) : !rule->is_off) &&
           !strings_contain(skip, rule->id);
}

/* The check's sightings as one finding, with its other places and, given a source, its excerpt. */
static struct finding describe(const struct check *check)
{
    struct finding finding = check_fold(check);

    if (check->subject)
        finding.excerpt = excerpt_at(check->subject->source, finding.at);
    EACH (const struct sighting, sighting, check->sightings) {
        bool is_new = sighting->at.file && !is_same_place(sighting->at, finding.at);

        EACH (const struct location, place, finding.also)
            is_new = is_new && !is_same_place(sighting->at, *place);
        if (is_new)
            APPEND(&finding.also, &sighting->at);
    }
    return finding;
}

/* Drops the sightings that a comment covers. If that is all of them, their finding is filed as
 * suppressed, and the result is true. */
static bool suppress(struct review *review, const struct rule_base *rules, struct check *check,
                     const GArray *suppressions)
{
    const struct suppression *first = NULL;
    g_autoptr(GArray) kept = NULL;

    EACH (const struct sighting, sighting, check->sightings) {
        const struct suppression *cover = suppression_of(suppressions, check->rule, sighting->at);

        if (!cover)
            APPEND(&kept, sighting);
        first = first ? first : cover;
    }
    if (first && !kept) {
        struct finding finding = describe(check);

        finding.waiver = first->reason;
        if (finding_weight(rules, &finding) == WEIGHT_NONE)
            record_clear(&finding_type, &finding);
        else
            APPEND(&review->suppressed, &finding);
    }
    check_clear(check);
    check->sightings = g_steal_pointer(&kept);
    return first && !check->sightings;
}

/* Runs a check, and takes back what it cannot know of code that was not read. */
static enum verdict run_check(struct check *check)
{
    if (coverage_is_foreign(check->subject))
        return VERDICT_NOT_APPLICABLE;
    enum verdict verdict = check->rule->check->run(check);

    if (coverage_voids_findings(check->subject, check->rule))
        check_clear(check);
    return coverage_has_gap(check->subject, check->rule) ? VERDICT_UNKNOWN : verdict;
}

static void apply_rule(struct review *review, const struct rule_base *rules,
                       const struct rule *rule, const struct subject *subject,
                       const GArray *suppressions)
{
    GArray **lists[] = {
        [VERDICT_CLEAN] = &review->clean,
        [VERDICT_NOT_APPLICABLE] = &review->not_applicable,
        [VERDICT_UNKNOWN] = &review->unknown,
    };
    g_auto(Check) check = {.rule = rule, .subject = subject};
    enum verdict verdict = run_check(&check);
    bool is_guard = rule->stage == STAGE_GUARDS;
    bool has_gap = coverage_has_gap(subject, rule);

    if (suppress(review, rules, &check, suppressions))
        verdict = has_gap ? VERDICT_UNKNOWN : VERDICT_CLEAN;
    if (check.trouble.in[LANGUAGE_EN]) {
        APPEND(&review->notes, &check.trouble);
        verdict = VERDICT_UNKNOWN;
    }
    if (LENGTH(check.sightings)) {
        struct finding finding = describe(&check);

        finding.has_gap = has_gap;
        APPEND(is_guard ? &review->breaches : &review->findings, &finding);
    } else if (!is_guard) {
        strings_add(lists[verdict], rule->id);
    }
}

void review_run(struct review *review, const struct rule_base *rules, const struct subject *subject,
                const GArray *only, const GArray *skip)
{
    *review = (struct review){.notes = design_review(subject),
                              .disagreements = design_disagreements(subject)};
    coverage_add_notes(subject, &review->notes);
    team_add_notes(rules, only, &review->notes);

    g_autoptr(GArray) suppressions = suppressions_read(subject->source, rules, &review->notes);

    EACH (const struct rule, rule, rules->rules)
        if (is_asked_for(rule, only, skip))
            apply_rule(review, rules, rule, subject, suppressions);
    EACH (struct finding, finding, LENGTH(only) ? review->findings : NULL)
        finding->is_minor = false;
    review_rank(review, rules);
}

void review_run_one(struct review *review, const struct rule_base *rules, const struct rule *rule,
                    const struct subject *subject)
{
    *review = (struct review){0};

    g_autoptr(GArray) suppressions = suppressions_read(subject->source, rules, &review->notes);

    apply_rule(review, rules, rule, subject, suppressions);
    review_rank(review, rules);
}

void review_add_faults(struct review *review, const struct rule_base *rules, const GArray *faults)
{
    EACH (const struct rule, rule, rules->rules) {
        g_auto(Check) check = {.rule = rule};

        EACH (const struct fault, fault, faults)
            if (fault->severity == SEVERITY_ERROR && guard_of_fault(rules, fault) == rule)
                check_report(&check, fault->at, NAN, text_plain(fault->message));
        if (LENGTH(check.sightings)) {
            struct finding finding = describe(&check);
            APPEND(&review->breaches, &finding);
        }
    }
}
