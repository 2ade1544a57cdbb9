/* Finding key words in a design document. */
#include "workspace/design_words.h"

#include "base/text.h"

const GRegex *design_pattern(const char *pattern)
{
    static GMutex lock;
    static GHashTable *compiled;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (void *)intern(pattern),
                            g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL));
    return g_hash_table_lookup(compiled, pattern);
}

const char *design_find(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!text || !g_regex_match(design_pattern(pattern), text, 0, &match))
        return NULL;
    g_autofree char *found = g_match_info_fetch(match, g_match_info_get_match_count(match) > 1);
    return intern(g_strstrip(found));
}

char *design_plain(const char *line)
{
    GString *text = g_string_new(line);

    g_string_replace(text, "**", "", 0);
    g_string_replace(text, "`", "", 0);
    return g_strstrip(g_string_free(text, FALSE));
}
