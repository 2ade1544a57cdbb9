#include "checkers/source/conditionals.h"

#include "checkers/source/build.h"

bool source_guesses_in(const struct syntax *node)
{
    EACH (const size_t, offset, file_inside(node->file)->guesses)
        if (node->start <= *offset && *offset < node->end)
            return true;
    return false;
}

static bool file_skips_word(const struct source_file *file, struct span_of_text within,
                            const char *word)
{
    EACH (const struct span_of_text, span, file_inside(file)->skipped)
        for (const struct token *token = token_from(file, MAX(span->start, within.start));
             token->kind != TOKEN_END && token->start < MIN(span->end, within.end); token++)
            if (same(token->text, word))
                return true;
    return false;
}

bool source_skips_word(const struct source_model *model, const char *word)
{
    for (size_t i = 0; i < source_file_count(model); i++)
        if (file_skips_word(source_file_at(model, i), (struct span_of_text){0, SIZE_MAX}, word))
            return true;
    return false;
}

bool source_skips_use(const struct symbol *symbol)
{
    const struct syntax *scope = symbol_inside(symbol)->scope;

    return scope ? file_skips_word(scope->file, (struct span_of_text){scope->start, scope->end},
                                   symbol->name)
                 : source_skips_word(symbol->declaration->file->model, symbol->name);
}

static bool is_directive(const struct token *token, const char *names)
{
    return token->starts_line && same(token->text, "#") && is_among(token[1].text, names);
}

bool source_branches_between(const struct source_file *file, size_t start, size_t end)
{
    for (const struct token *token = token_from(file, start);
         token->kind != TOKEN_END && token->start < end; token++)
        if (is_directive(token, "if ifdef ifndef elif else endif"))
            return true;
    return false;
}

bool source_may_swap(const struct syntax *declaration)
{
    const struct source_file *file = declaration->file;
    const GArray *guesses = file_inside(file)->guesses;
    int depth = 0; /* of the #ifs that begin after it */

    if (!guesses || !declaration->name ||
        (declaration->kind != SYNTAX_MACRO && !source_skips_word(file->model, declaration->name)))
        return false;
    for (const struct token *token = token_from(file, declaration->end); token->kind != TOKEN_END;
         token++) {
        EACH (const size_t, offset, !depth && is_directive(token, "elif else") ? guesses : NULL)
            if (*offset == token[1].start)
                return true;
        depth += is_directive(token, "if ifdef ifndef") - (depth && is_directive(token, "endif"));
    }
    return false;
}
