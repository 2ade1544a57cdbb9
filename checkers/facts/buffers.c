#include "checkers/facts/buffers.h"

#include "checkers/facts/branches.h"

bool is_member_pipe(const struct symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_MEMBER && symbol->type.kind == TYPE_PIPE &&
           !symbol->type.is_pointer && !symbol->type.is_reference;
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
    return !is_named_in_other_branch(buffer->call->file->model, symbol->name);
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
