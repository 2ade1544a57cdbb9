/* Which findings are worth a reader's time, and in what order. */
#include "checkers/rule.h"

#include <math.h>
#include <string.h>

/* Below this, a replay's gain is the rounding of the model. */
#define CLEAN_PERCENT 0.5

enum weight finding_weight(const struct rule_base *rules, const struct finding *finding)
{
    double speedup = finding->expected_speedup;

    if (isnan(speedup))
        return finding->is_minor ? WEIGHT_NEGLIGIBLE : WEIGHT_SHOWN;
    if (speedup < 1 + CLEAN_PERCENT / 100)
        return WEIGHT_NONE;
    return speedup < 1 + rules->negligible_percent / 100 ? WEIGHT_NEGLIGIBLE : WEIGHT_SHOWN;
}

static int priority_of(const struct rule_base *rules, const struct finding *finding)
{
    const struct rule *rule = rule_find(rules, finding->rule);
    return rule ? rule->priority : 0;
}

static int compare_findings(const void *left, const void *right, void *rules)
{
    const struct finding *a = left;
    const struct finding *b = right;
    double gain_a = fmax(a->expected_speedup, 0);
    double gain_b = fmax(b->expected_speedup, 0);
    int precedence = priority_of(rules, b) - priority_of(rules, a);

    if (gain_a != gain_b)
        return gain_a < gain_b ? 1 : -1;
    return precedence ? precedence : strverscmp(a->rule, b->rule);
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static void remove_id(GArray *ids, const char *id)
{
    for (guint i = LENGTH(ids); i-- > 0;)
        if (strcmp(*AT(ids, const char *, i), id) == 0)
            g_array_remove_index(ids, i);
}

/* Takes what the finding owns. */
static void file_finding(struct review *review, const struct rule_base *rules,
                         struct finding *finding)
{
    enum weight weight = finding_weight(rules, finding);
    bool is_open = isnan(finding->expected_speedup) || finding->has_gap;

    remove_id(review->clean, finding->rule);
    remove_id(review->unknown, finding->rule);
    if (weight != WEIGHT_SHOWN)
        strings_add(is_open ? &review->unknown : &review->clean, finding->rule);
    if (weight == WEIGHT_NONE)
        g_clear_pointer(&finding->also, g_array_unref);
    else
        APPEND(weight == WEIGHT_SHOWN ? &review->findings : &review->negligible, finding);
}

void review_rank(struct review *review, const struct rule_base *rules)
{
    g_autoptr(GArray) all = g_steal_pointer(&review->findings);

    EACH (const struct finding, finding, review->negligible)
        APPEND(&all, finding);
    g_clear_pointer(&review->negligible, g_array_unref);
    if (all)
        g_array_sort_with_data(all, compare_findings, (void *)rules);
    EACH (struct finding, finding, all)
        file_finding(review, rules, finding);

    GArray *lists[] = {review->clean, review->not_applicable, review->unknown};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i])
            g_array_sort(lists[i], compare_ids);
}
