#include "rewrites/spread/tasks.h"

#include "base/text.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/branches.h"
#include "rewrites/spread/independence.h"
#include "rewrites/support/style.h"

#include <string.h>

struct search {
    const struct outline *outline;
    const GPtrArray *outputs;
    const struct visit *top;
    struct nest nest;
    const struct symbol *offset;
};

/* The next statement after `from` that runs directly in `outer`; the first if `from` is NULL. */
static const struct step *next_step(const struct outline *outline, const struct step *outer,
                                    const struct step *from)
{
    bool is_past = !from;

    for (guint i = 0; i < outline->steps->len; i++) {
        const struct step *step = outline->steps->pdata[i];

        if (is_past && step->outer == outer)
            return step;
        is_past |= step == from;
    }
    return NULL;
}

static bool touches_memory(const struct step *step)
{
    return step->first_access < step->end_access;
}

/* A core that skips the task would take a slot and never free it, or the reverse. */
static bool moves_a_slot(const struct step *step)
{
    g_autoptr(GPtrArray) calls = syntax_calls(step->statement, NULL, true);

    for (guint i = 0; i < calls->len; i++)
        if (is_api_call(calls->pdata[i], "AllocTensor FreeTensor"))
            return true;
    return false;
}

/* May a core skip it, and still know every scalar? */
static bool may_be_in_task(const struct step *step)
{
    return step && touches_memory(step) && !step->assigns &&
           step->statement->kind != SYNTAX_DECLARATION && !step->statement->in_macro;
}

/* The "offset += length" that follows `last` before anything else touches memory, and starts from
 * where the access does. */
static const struct advance *advance_after(const struct outline *outline, const struct step *last,
                                           const struct access *access)
{
    EACH (const struct advance, advance, outline->advances) {
        const struct step *step = advance->step;

        if (step->outer == last->outer && step->statement->left == advance->target->parent &&
            step->statement->position > last->statement->position &&
            step->first_access == last->end_access && sum_equal(advance->before, access->offset))
            return advance;
    }
    return NULL;
}

static bool keeps_to_offset(struct search *search, const struct step *first,
                            const struct step *last)
{
    const struct outline *outline = search->outline;
    const struct access *model = search->outputs->pdata[0];

    for (guint i = first->first_access; i < last->end_access; i++) {
        const struct access *access = AT(outline->accesses, struct access, i);

        if (!g_ptr_array_find((GPtrArray *)search->outputs, access, NULL))
            continue;
        const struct advance *advance = advance_after(outline, last, access);

        if (!advance || access->is_scalar || !is_same_element(access->element, model->element) ||
            (search->offset && advance->target->symbol != search->offset) ||
            !sum_at_most(&outline->atoms, access->facts, access->reach, advance->amount))
            return false;
        search->offset = advance->target->symbol;
    }
    return true;
}

static bool add_tasks_of_loop(struct search *search, const struct step *loop);

static bool add_tasks(struct search *search, const struct step *block)
{
    const struct outline *outline = search->outline;

    for (const struct step *step = next_step(outline, block, NULL); step;
         step = next_step(outline, block, step)) {
        const struct step *first = step;

        if (!touches_memory(step)) {
            /* It could still fill or empty a queue, or wait for a flag. */
            if (!step->starts_idle || !step->ends_idle || moves_a_slot(step))
                return false;
        } else if (may_be_in_task(step)) {
            while (may_be_in_task(next_step(outline, block, step)))
                step = next_step(outline, block, step);
            if (!first->starts_idle || !step->ends_idle || !keeps_to_offset(search, first, step) ||
                !stretch_is_independent(outline, search->top, first->first_access,
                                        step->end_access))
                return false;
            APPEND(&search->nest.tasks, (&(struct task){first->statement, step->statement}));
        } else if (!add_tasks_of_loop(search, step)) {
            return false;
        }
    }
    return true;
}

/* The nest's levels are those down to the first task. They only name it and bound the cores. */
static bool add_tasks_of_loop(struct search *search, const struct step *loop)
{
    struct nest *nest = &search->nest;
    const struct step *body = next_step(search->outline, loop, NULL);
    struct counted_loop counted;

    while (body && body->statement != loop->statement->body)
        body = next_step(search->outline, loop, body);
    if (!body || body->statement->kind != SYNTAX_BLOCK ||
        !flow_counted_loop(loop->statement, &counted) || counted.step ||
        body->first_access != loop->first_access || body->end_access != loop->end_access ||
        nest->depth == NEST_MAX_DEPTH)
        return false;
    if (!nest->tasks)
        nest->levels[nest->depth++] = (struct nest_level){body->visit, counted, NULL};
    return add_tasks(search, body);
}

/* In the loop, it is only ever raised. */
static bool never_falls(const struct search *search)
{
    const struct symbol *offset = search->offset;

    if (!offset || offset->kind != SYMBOL_LOCAL || offset->type.is_reference ||
        element_bytes(offset->type) < 4 || syntax_contains(search->top->loop, offset->declaration))
        return false;
    EACH (const struct definition, definition, offset->definitions) {
        bool is_raised = !syntax_contains(search->top->loop, definition->at) &&
                         definition->kind != DEFINITION_OPAQUE;

        EACH (const struct advance, advance, search->outline->advances) {
            if (advance->target->parent != definition->at)
                continue;
            is_raised = sum_at_most(&search->outline->atoms, advance->step->facts, sum_number(0),
                                    advance->amount);
            if (!is_raised)
                break;
        }
        if (!is_raised)
            return false;
    }
    return true;
}

/* A jump could pass over a "+=", and a wait outside the tasks could be for one that was skipped. */
static bool runs_straight(const struct syntax *loop)
{
    EACH_NODE (node, loop)
        if (node->kind == SYNTAX_JUMP || node->kind == SYNTAX_RETURN ||
            is_api_call(node, "SetFlag WaitFlag set_flag wait_flag PipeBarrier pipe_barrier"))
            return false;
    return !has_conditional_text(loop);
}

/* What the tasks leave in UB is no longer the last one's. */
static bool ends_the_work(const struct outline *outline, const struct visit *top,
                          const struct symbol *entry)
{
    for (guint i = top->end_access; i < outline->accesses->len; i++) {
        const struct access *access = AT(outline->accesses, struct access, i);

        if (access->entry == entry && !facts_exclude(outline, top->facts, access->facts))
            return false;
    }
    return true;
}

GArray *tasks_find(const struct outline *outline, const GPtrArray *accesses)
{
    const struct access *first = accesses->pdata[0];
    struct search search = {outline, accesses, .top = first->visit};
    const struct step *loop = first->step;

    while (search.top->parent)
        search.top = search.top->parent;
    while (loop->visit)
        loop = loop->outer;
    if (loop->statement != search.top->loop || !runs_straight(loop->statement) ||
        !ends_the_work(outline, search.top, first->entry) || !add_tasks_of_loop(&search, loop) ||
        !never_falls(&search)) {
        g_clear_pointer(&search.nest.tasks, g_array_unref);
        return NULL;
    }
    GArray *nests = nests_new();

    g_array_append_val(nests, search.nest);
    return nests;
}

static void put_under_test(struct patch *patch, const struct task *task, const char *test)
{
    const struct source_file *file = task->first->file;

    edit_range(patch_edits(patch), file, task->first->start, task->first->start, "if (%s) {\n\t",
               test);
    for (size_t at = task->first->start; at < task->last->end; at++) {
        size_t start = at + 1 + strspn(file->text + at + 1, " \t");

        if (file->text[at] == '\n' && !strchr("\r\n", file->text[start]))
            edit_range(patch_edits(patch), file, start, start, "\t");
    }
    patch_insert_after(patch, task->last, "}");
}

void tasks_write(struct patch *patch, const struct nest *nest, struct sharers sharers)
{
    const struct syntax *loop = nest->levels[0].visit->loop;
    const char *name = edit_fresh_name(patch_edits(patch), style_local(loop, "task index"));

    patch_insert_before(
        patch, loop,
        internf("%s\nint64_t %s = 0;",
                style_comment(loop->file,
                              "Every core keeps the offsets, and they take the tiles in turn."),
                name));
    EACH (const struct task, task, nest->tasks)
        put_under_test(patch, task,
                       internf("%s++ %% %s == %s", name, sharers.count, sharers.index));
}
