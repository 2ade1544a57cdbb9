#include "checkers/facts/atomics.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

/* The last call that changes the mode in a function, before `end` if that is given; or NULL.
 * `known` has the answers for whole functions, by their declarations. */
static const struct syntax *last_change(const struct syntax *function, const struct syntax *end,
                                        GHashTable *known)
{
    const struct syntax *last = NULL;

    if (!end && g_hash_table_contains(known, function))
        return g_hash_table_lookup(known, function);
    if (!end)
        g_hash_table_insert(known, (void *)function, NULL); /* ends a recursion */
    EACH_NODE (call, function->body) {
        if (call == end)
            return last;
        if (call->kind != SYNTAX_CALL || syntax_contains(call, end) || !syntax_is_live(call))
            continue;

        const struct syntax *change = is_api_call(call, ATOMIC_MODES " " ATOMIC_ENDS) ? call : NULL;

        if (call->symbol)
            change = last_change(call->symbol->declaration, NULL, known);
        last = change ? change : last;
    }
    if (!end)
        g_hash_table_insert(known, (void *)function, (void *)last);
    return last;
}

enum store_mode store_mode_of(const struct syntax *store)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) climbed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    bool may_be_atomic = false, may_be_plain = false;

    g_ptr_array_add(places, (void *)store);
    for (guint i = 0; i < places->len; i++) {
        const struct syntax *function = function_of(places->pdata[i]);
        const struct syntax *change =
            function ? last_change(function, places->pdata[i], known) : NULL;
        const struct symbol *called = function ? function->symbol : NULL;

        if (is_api_call(change, ATOMIC_MODES))
            may_be_atomic = true;
        else if (change || !called || called->is_entry || !called->uses.count)
            may_be_plain = true;
        else if (g_hash_table_add(climbed, (void *)called))
            for (size_t use = 0; use < called->uses.count; use++)
                if (syntax_is_live(called->uses.items[use]))
                    g_ptr_array_add(places, (void *)called->uses.items[use]);
    }
    if (!may_be_atomic)
        return STORE_PLAIN;
    return may_be_plain ? STORE_EITHER : STORE_ATOMIC;
}
