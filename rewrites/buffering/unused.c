#include "rewrites/buffering/unused.h"

#include "checkers/facts/buffers.h"
#include "checkers/source/conditionals.h"
#include "rewrites/support/offer.h"

bool can_give_back(const struct syntax *call)
{
    struct ub_buffer buffer = ub_buffer_of(call);

    if (!buffer_is_never_used(&buffer) || buffer.symbol->declaration->in_macro ||
        buffer.symbol->type.is_array)
        return false;
    for (size_t i = 0; i < buffer.symbol->uses.count; i++) {
        const struct syntax *statement = syntax_statement(buffer.symbol->uses.items[i]);

        if (statement->in_macro || !is_api_call(statement->left, "InitBuffer") ||
            statement->parent->kind != SYNTAX_BLOCK || statement->parent->children.count == 1)
            return false;
    }
    return !source_skips_word(call->file->model, buffer.symbol->name);
}

const char *give_back(struct patch *patch, const GPtrArray *calls)
{
    g_autoptr(GArray) names = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct symbol *buffer = ub_buffer_of(calls->pdata[i]).symbol;

        for (size_t j = 0; j < buffer->uses.count; j++)
            patch_delete(patch, syntax_statement(buffer->uses.items[j]));
        if (!patch_removes(patch, buffer->declaration))
            patch_remove_variable(patch, buffer->declaration);
        strings_add_once(&names, buffer->name);
    }
    return strings_join(names, ", ");
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const GPtrArray *calls = idea->data;
    g_autoptr(Patch) patch = patch_new(((const struct syntax *)calls->pdata[0])->file->model);
    struct blank buffers = WITH("buffers", "%s", give_back(patch, calls));

    (void)values;
    *plan = (struct plan){
        .title = text_lookup("rewrite.unused.title"),
        .hypothesis = SAY("rewrite.unused.read", buffers),
        .change = SAY("rewrite.unused.change", buffers),
        .risk = text_lookup("rewrite.unused.risk"),
    };
    return patch_finish(patch, changes);
}

/* By itself it gains only what the library's functions make of more scratch. */
static bool is_worth_it(const struct subject *subject, const struct review *review)
{
    EACH (const struct finding, finding, review->findings)
        if (g_str_equal(finding->rule, "4.7"))
            return true;
    return !subject->evidence_count;
}

void unused_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GArray) buffers = is_worth_it(subject, review) ? ub_buffers(subject->source) : NULL;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();

    EACH (const struct ub_buffer, buffer, buffers)
        if (can_give_back(buffer->call))
            g_ptr_array_add(calls, (void *)buffer->call);
    if (calls->len)
        idea_offer(ideas, &(struct idea){.id = "free-ub",
                                         .rule = "4.7",
                                         .render = render,
                                         .data = g_steal_pointer(&calls),
                                         .free_data = (GDestroyNotify)g_ptr_array_unref});
}
