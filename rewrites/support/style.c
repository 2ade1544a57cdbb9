/* Reads a file's habits from the names that it declares. */
#include "rewrites/support/style.h"

#include "base/text.h"
#include "checkers/facts/values.h"

#include <string.h>

static const char *camel_case(const char *words)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *c = words; *c; c++) {
        if (*c != ' ')
            g_string_append_c(name, c > words && c[-1] == ' ' ? g_ascii_toupper(*c) : *c);
    }
    return intern(name->str);
}

static const char *snake_case(const char *words, bool in_capitals)
{
    g_autofree char *name = in_capitals ? g_ascii_strup(words, -1) : g_strdup(words);
    return intern(g_strdelimit(name, " ", '_'));
}

static bool is_k_constant(const char *name)
{
    return name[0] == 'k' && g_ascii_isupper(name[1]);
}

/* How many more of the variables below `root` are in snake case than in camel case. */
static int snake_lead(const struct syntax *root)
{
    int lead = 0;
    EACH_NODE (node, root) {
        if (node->kind != SYNTAX_VARIABLE || !node->name || !g_ascii_islower(node->name[0]) ||
            is_k_constant(node->name))
            continue;
        const char *bar = strchr(node->name, '_');
        if (strpbrk(node->name, G_CSET_A_2_Z))
            lead--;
        else if (bar && bar[1])
            lead++;
    }
    return lead;
}

const char *style_variable(const struct source_file *file, const char *words)
{
    return snake_lead(file->tree) > 0 ? snake_case(words, false) : camel_case(words);
}

const char *style_local(const struct syntax *near, const char *words)
{
    int lead = snake_lead(function_of(near));
    return !lead      ? style_variable(near->file, words)
           : lead > 0 ? snake_case(words, false)
                      : camel_case(words);
}

const char *style_constant(const struct source_file *file, const char *words)
{
    EACH_NODE (node, file->tree) {
        if (node->kind == SYNTAX_VARIABLE && node->name && is_k_constant(node->name) &&
            !function_of(node) && node->right)
            return camel_case(internf("k %s", words));
    }
    return snake_case(words, true);
}

const char *style_member(const struct symbol *like, const char *words)
{
    return internf("%s%s%s", g_str_has_prefix(like->name, "m_") ? "m_" : "",
                   style_variable(like->declaration->file, words),
                   g_str_has_suffix(like->name, "_") ? "_" : "");
}

const char *style_member_access(const struct symbol *like)
{
    bool says_this = like->uses.count && g_str_has_prefix(syntax_text(like->uses.items[0]), "this");
    return says_this ? "this->" : "";
}

const char *style_library(const struct source_file *file)
{
    EACH_NODE (node, file->tree) {
        if (syntax_is(node, SYNTAX_CALL, "GetBlockIdx") ||
            syntax_is(node, SYNTAX_CALL, "DataCopy") ||
            syntax_is(node, SYNTAX_TYPE, "GlobalTensor"))
            return node->qualifier ? "AscendC::" : "";
    }
    return "AscendC::";
}

const char *style_comment(const struct source_file *file, const char *sentence)
{
    /* The licence at the top says nothing about the author's habits. */
    const char *code = file->text + (file->token_count ? file->tokens[0].start : 0);
    const char *block = strstr(code, "/* ");
    const char *line = strstr(code, "// ");
    return block && (!line || block < line) ? internf("/* %s */", sentence)
                                            : internf("// %s", sentence);
}
