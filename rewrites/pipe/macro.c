/* The tree has no text for what a macro expands to, so this works on the tokens of the #define. */
#include "rewrites/pipe/macro.h"

#include "checkers/facts/ascendc.h"

#include <string.h>

static bool is_body(const struct token *token)
{
    return token->kind != TOKEN_END && !token->starts_line;
}

static const struct token *closing(const struct token *open)
{
    int depth = 0;

    for (const struct token *token = open; is_body(token); token++) {
        depth += name_is_in(token->text, "(") - name_is_in(token->text, ")");
        if (!depth)
            return token - open > 1 ? token : NULL;
    }
    return NULL;
}

static bool read_body(struct object_macro *macro, const struct token *name, const char *object)
{
    const struct token *statement = NULL;

    for (const struct token *token = name + 1; is_body(token); token++) {
        if (name_is_in(token->text, "pipe"))
            return false;
        if (name_is_in(token->text, "{ ;"))
            statement = token + 1;
        if (!g_str_equal(token->text, object) || macro->close)
            continue;
        if (!macro->declaration && statement && name_is_in(token[1].text, ";"))
            macro->declaration = statement;
        else if (!name_is_in(token[1].text, ".") || !is_body(&token[2]) ||
                 !(macro->close = closing(&token[3])))
            return false;
    }
    return macro->declaration && macro->close;
}

bool object_macro_of(struct object_macro *macro, const struct syntax *variable)
{
    const struct source_model *model = variable->file->model;
    const char *call = variable->file->text + variable->start;
    g_autofree char *name =
        g_strndup(call, strspn(call, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"));
    const struct token *definition = NULL;

    *macro = (struct object_macro){0};
    for (size_t i = 0; i < source_file_count(model); i++) {
        const struct source_file *file = source_file_at(model, i);

        for (size_t j = 1; file->is_kernel && j < file->token_count; j++) {
            const struct token *token = &file->tokens[j];

            if (!name_is_in(token->text, name) || name_is_in(token[-1].text, "undef"))
                continue;
            if (!name_is_in(token[-1].text, "define")) {
                macro->expansions++;
            } else if (definition) {
                return false;
            } else {
                definition = token;
                macro->file = file;
            }
        }
    }
    return definition && read_body(macro, definition, variable->name);
}

void object_macro_write(struct edits *edits, const struct object_macro *macro)
{
    static const char declaration[] = "AscendC::TPipe pipe;";
    size_t start = macro->declaration->start, end = macro->close->start;
    /* The new line's backslash goes below the others. */
    int width = (int)strcspn(macro->file->text + start, "\\\n") - 1;

    edit_range(edits, macro->file, start, start, "%-*s \\\n", width, declaration);
    edit_range(edits, macro->file, end, end, ", &pipe");
}
