#include "rewrites/order/keys.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

static bool asks_for_key(const struct syntax *statement, int64_t *key)
{
    return statement->kind == SYNTAX_IF && !statement->init && !statement->otherwise &&
           is_api_call(statement->condition, "TILING_KEY_IS") &&
           flow_constant(syntax_argument(statement->condition, 0), key);
}

size_t exclusive_keys(struct syntax_list statements, size_t first)
{
    g_autoptr(GArray) keys = NULL;
    int64_t key = 0;

    for (size_t i = first; i < statements.count && asks_for_key(statements.items[i], &key); i++) {
        EACH (const int64_t, other, keys)
            if (*other == key)
                return keys->len;
        APPEND(&keys, &key);
    }
    return LENGTH(keys);
}
