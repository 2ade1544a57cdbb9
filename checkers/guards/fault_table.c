#include "checkers/guards/fault_table.h"

#include "checkers/guards/guards.h"
#include "checkers/pattern.h"

#include <string.h>

struct fault_row {
    enum fault_kind kind;
    struct pattern *cause; /* NULL for all of the kind that no other row takes */
};

static bool read_row(struct fault_row *row, const struct node *node, GError **err)
{
    const struct node *kind = node_get(node, "kind");
    const struct node *cause = node_get(node, "cause");
    int index = 0;

    if (!node_check_keys(node, (const char *const[]){"kind", "cause", NULL}, err))
        return false;
    if (!kind)
        return fail_node(err, node, "a row of 'faults' needs a 'kind'");
    if (!rule_read_choice(kind, fault_kind_names, &index, err))
        return false;
    *row = (struct fault_row){(enum fault_kind)index, cause ? pattern_compile(cause, err) : NULL};
    return !cause || row->cause;
}

bool fault_table_read(struct rule *rule, const struct node *list, GError **err)
{
    if (rule->stage != STAGE_GUARDS || list->kind != NODE_LIST)
        return fail_node(err, list, "'faults' is a list, and only a guard has one");
    EACH (const struct node, node, list->children) {
        struct fault_row row;

        if (!read_row(&row, node, err))
            return false;
        APPEND(&rule->faults, &row);
    }
    return true;
}

void fault_table_clear(struct rule *rule)
{
    EACH (struct fault_row, row, rule->faults)
        g_clear_pointer(&row->cause, pattern_free);
    g_clear_pointer(&rule->faults, g_array_unref);
}

static bool has_cause(const struct fault *fault, const struct pattern *cause)
{
    g_autoptr(GArray) matches = NULL;

    return fault->cause && pattern_find(cause, fault->cause, strlen(fault->cause), &matches) &&
           matches;
}

const struct rule *guard_of_fault(const struct rule_base *rules, const struct fault *fault)
{
    const struct rule *of_kind = NULL;

    EACH (const struct rule, rule, rules->rules)
        EACH (const struct fault_row, row, rule->faults) {
            if (row->kind != fault->kind)
                continue;
            if (!row->cause)
                of_kind = rule;
            else if (has_cause(fault, row->cause))
                return rule;
        }
    return of_kind;
}

void guards_name_faults(const struct rule_base *rules, GArray *faults)
{
    EACH (struct fault, fault, faults) {
        const struct rule *guard = guard_of_fault(rules, fault);

        fault->guard = guard ? guard->id : NULL;
    }
}
