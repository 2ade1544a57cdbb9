#include "checkers/facts/buffers.h"

#include "checkers/facts/branches.h"

bool is_member_pipe(const struct symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_MEMBER && symbol->type.kind == TYPE_PIPE &&
           !symbol->type.is_pointer && !symbol->type.is_reference;
}

/* As in a class that derives from its template's parameter. */
static bool has_unresolved_use(const struct symbol *member)
{
    for (size_t i = 0; i < 2; i++) {
        struct syntax_list uses =
            source_nodes(member->declaration->file->model, i ? SYNTAX_MEMBER : SYNTAX_NAME);

        for (size_t j = 0; j < uses.count; j++)
            if (!uses.items[j]->symbol && g_strcmp0(uses.items[j]->name, member->name) == 0)
                return true;
    }
    return false;
}

bool buffer_is_never_used(const struct ub_buffer *buffer)
{
    const struct symbol *symbol = buffer->symbol;

    if (!symbol || symbol->kind == SYMBOL_PARAMETER || symbol->type.is_reference ||
        symbol->type.is_pointer || symbol->type.kind == TYPE_CLASS)
        return false;
    for (size_t i = 0; i < symbol->uses.count; i++)
        if (!is_api_call(syntax_enclosing(symbol->uses.items[i], SYNTAX_CALL), "InitBuffer"))
            return false;
    return !is_named_in_other_branch(buffer->call->file->model, symbol->name) &&
           !has_unresolved_use(symbol);
}

const struct buffer_stats *buffer_stats_of(const struct evidence *evidence,
                                           const struct syntax *call)
{
    EACH (const struct buffer_stats, stats, evidence->buffers)
        if (stats->at.file == call->file->path && call->line <= stats->at.line &&
            stats->at.line <= call->last_line)
            return stats;
    return NULL;
}
