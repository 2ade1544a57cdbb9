/* Gathers the savings that hold on every way to their calls. */
#include "rewrites/peephole/savings.h"

#include "checkers/facts/ascendc.h"
#include "rewrites/support/offer.h"

static bool is_same_saving(const struct saving *a, const struct saving *b)
{
    bool is_same =
        a->kind == b->kind && a->spare == b->spare && LENGTH(a->calls) == LENGTH(b->calls);

    for (guint i = 0; is_same && i < LENGTH(a->calls); i++) {
        const struct new_call *one = AT(a->calls, struct new_call, i);
        const struct new_call *other = AT(b->calls, struct new_call, i);

        is_same = one->old == other->old && call_text(one) == call_text(other);
    }
    return is_same;
}

static bool holds_everywhere(const struct ub_map *map, const struct syntax *call,
                             struct saving *saving)
{
    const GPtrArray *steps = course_steps_of(map->course, call);
    bool holds = steps && is_plain_statement(call) && saving_at(map, steps->pdata[0], saving);

    for (guint i = 1; holds && i < steps->len; i++) {
        struct saving other;

        holds = saving_at(map, steps->pdata[i], &other) && is_same_saving(saving, &other);
        g_clear_pointer(&other.calls, g_array_unref);
    }
    return holds;
}

/* Adds its calls to `taken`, unless one is there already. */
static bool take(const struct subject *subject, GHashTable *taken, const struct saving *saving)
{
    EACH (const struct new_call, call, saving->calls)
        if (g_hash_table_contains(taken, call->old) || !call_has_run(subject, call->old))
            return false;
    if (!g_hash_table_add(taken, (void *)saving->spare))
        return false;
    EACH (const struct new_call, call, saving->calls)
        g_hash_table_add(taken, (void *)call->old);
    return true;
}

GArray *savings_find(const struct subject *subject, const struct ub_map *map)
{
    g_autoptr(GPtrArray) calls = kernel_calls(subject->source, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GArray *savings = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        struct saving saving = {0};

        if (!call->receiver && call_has_run(subject, call) &&
            holds_everywhere(map, call, &saving) && take(subject, taken, &saving))
            APPEND(&savings, &saving);
        else
            g_clear_pointer(&saving.calls, g_array_unref);
    }
    return savings;
}

void savings_free(void *savings)
{
    EACH (struct saving, saving, (GArray *)savings)
        g_clear_pointer(&saving->calls, g_array_unref);
    if (savings)
        g_array_unref(savings);
}
