#include "rewrites/strided/moved.h"

#include <string.h>

const char *moved_inwards(const char *text, const char *outer)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) result = g_string_new(NULL);

    for (char **line = lines; *line; line++) {
        const char *rest = *line + (g_str_has_prefix(g_strchomp(*line), outer) ? strlen(outer) : 0);

        g_string_append_printf(result, "%s%s\n", *rest ? "\t" : "", rest);
    }
    return intern(result->str);
}

const char *moved_pragma(struct patch *patch, const struct syntax *loop)
{
    const char *text = loop->file->text;
    const char *end = g_strrstr_len(text, (gssize)loop->start, "\n");
    const char *above = end ? g_strrstr_len(text, end - text, "\n") : NULL;
    const char *pragma = above ? above + 1 + strspn(above + 1, " \t") : "";

    if (!g_str_has_prefix(pragma, "#pragma unroll"))
        return "";
    edit_range(patch_edits(patch), loop->file, (size_t)(above + 1 - text), (size_t)(end + 1 - text),
               "%s", "");
    return internf("%.*s\n", (int)strcspn(pragma, "\r\n"), pragma);
}

const char *moved_text(struct patch *patch, const struct syntax *root, const GArray *swaps)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t at = root->start;

    EACH (const struct swap, swap, swaps) {
        /* A macro may use its argument twice. */
        if (swap->node->start < at)
            continue;
        g_string_append_len(text, root->file->text + at, (gssize)(swap->node->start - at));
        g_string_append(text, swap->text);
        at = swap->node->end;
    }
    g_string_append_len(text, root->file->text + at, (gssize)(root->end - at));
    EACH_NODE (node, root)
        if (node->symbol)
            patch_keep(patch, node->symbol);
    return intern(text->str);
}
