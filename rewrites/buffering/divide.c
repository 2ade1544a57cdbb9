/* Shortens tiles at their paces. */
#include "rewrites/buffering/pace.h"

#include "base/text.h"
#include "checkers/facts/ascendc.h"

#include <inttypes.h>

/* The whole of "ub / a / b", for its first division. */
static const struct syntax *last_division(const struct syntax *pace)
{
    while (pace->kind == SYNTAX_BINARY && syntax_is(pace->parent, SYNTAX_BINARY, "/") &&
           pace->parent->left == pace)
        pace = pace->parent;
    return pace;
}

static bool divides(const struct syntax *use, const struct syntax *pace)
{
    for (const struct syntax *division = last_division(pace);; division = division->left) {
        if (depends_on(division->kind == SYNTAX_CALL ? syntax_argument(division, 1)
                                                     : division->right,
                       use))
            return true;
        if (division == pace)
            return false;
    }
}

bool paces_count(const GPtrArray *paces, const struct symbol *constant)
{
    g_autoptr(GHashTable) counting = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < constant->uses.count; i++) {
        const struct syntax *use = constant->uses.items[i];
        bool is_counted = syntax_is_kernel(use);

        for (guint j = 0; j < paces->len && !syntax_is_kernel(use); j++) {
            int64_t value = 0;

            if (!pace_is_number(paces->pdata[j], &value) && divides(use, paces->pdata[j])) {
                g_hash_table_add(counting, paces->pdata[j]);
                is_counted = true;
            }
        }
        if (!is_counted)
            return false;
    }
    return paces->len && g_hash_table_size(counting) == paces->len;
}

/* The host's own count of slots: a 1 with "buf" in its name, that every pace divides by. */
static const struct symbol *twin_of_slots(const GPtrArray *paces)
{
    g_autoptr(GPtrArray) slice = flow_slice(last_division(paces->pdata[0]));

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        const struct symbol *twin = node->kind == SYNTAX_NAME ? node->symbol : NULL;

        if (twin && name_has(twin->name, "buf") && !twin->declaration->file->is_kernel &&
            LENGTH(twin->definitions) == 1 && twin->kind != SYMBOL_PARAMETER &&
            syntax_is(twin->declaration->right, SYNTAX_LITERAL, NULL) && constant_of(node) == 1 &&
            paces_count(paces, twin))
            return twin;
    }
    return NULL;
}

void paces_divide(struct patch *patch, const GPtrArray *paces, int64_t divisor,
                  const struct symbol *slots)
{
    const struct symbol *twin = divisor == 2 ? twin_of_slots(paces) : NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL); /* by file */
    int64_t value = 0;

    if (twin)
        patch_replace(patch, twin->declaration->right, "2");
    if (twin || (slots && divisor == 2 && paces_count(paces, slots)))
        return;
    for (guint i = 0; i < paces->len; i++) {
        const struct syntax *pace = paces->pdata[i];
        const struct syntax *first = pace, *last = last_division(pace);

        if (pace_is_number(pace, &value)) {
            patch_replace(patch, pace, internf("%" PRId64, value / divisor));
            continue;
        }
        for (guint j = 0; j < paces->len; j++)
            if (((const struct syntax *)paces->pdata[j])->file == pace->file)
                first = earlier(first, paces->pdata[j]);
        if (!g_hash_table_contains(names, pace->file))
            g_hash_table_insert(
                names, (void *)pace->file,
                (void *)patch_add_constant(patch, first, "tile divisor", divisor,
                                           "Shorter tiles leave UB room for two in each queue."));
        edit_range(patch_edits(patch), last->file, last->end, last->end, " / %s",
                   (const char *)g_hash_table_lookup(names, pace->file));
    }
}
