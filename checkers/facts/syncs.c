#include "checkers/facts/syncs.h"

#include "checkers/facts/ascendc.h"

#include <string.h>

const char *pipe_letters(enum pipe pipe)
{
    static const char *const letters[] = {"S", "V", "MTE2", "MTE3", "ALL"};

    return letters[pipe];
}

static bool pipe_spelled(const char *letters, size_t length, enum pipe *pipe)
{
    for (enum pipe each = 0; each <= PIPE_COUNT; each++) {
        if (strlen(pipe_letters(each)) == length &&
            strncmp(letters, pipe_letters(each), length) == 0) {
            *pipe = each;
            return true;
        }
    }
    return false;
}

bool pipe_named(const char *name, enum pipe *pipe)
{
    const char *letters = name && g_str_has_prefix(name, "PIPE_") ? strchr(name, '_') + 1 : "";

    return pipe_spelled(letters, strlen(letters), pipe);
}

bool event_pipes(const char *name, enum pipe *from, enum pipe *to)
{
    const char *bar = name ? strchr(name, '_') : NULL;

    return bar && pipe_spelled(name, (size_t)(bar - name), from) &&
           pipe_spelled(bar + 1, strlen(bar + 1), to);
}

bool barrier_pipe(const struct syntax *call, enum pipe *pipe)
{
    if (!is_api_call(call, "PipeBarrier pipe_barrier"))
        return false;

    struct syntax_list pipes = call->arguments.count ? call->arguments : call->template_arguments;

    return pipes.count == 1 && pipe_named(pipes.items[0]->name, pipe);
}

bool is_full_barrier(const struct syntax *call)
{
    enum pipe pipe = PIPE_SCALAR;

    return barrier_pipe(call, &pipe) && pipe == PIPE_COUNT;
}

/* A TQueBind's second position, unless an alias hides it. */
static const char *bound_position(const struct symbol *queue)
{
    const struct syntax *type = queue->declaration->parent->left;

    return syntax_is(type, SYNTAX_TYPE, "TQueBind") && type->template_arguments.count > 1
               ? type->template_arguments.items[1]->name
               : NULL;
}

bool queue_pipes(const struct symbol *queue, enum pipe *producer, enum pipe *consumer)
{
    if (queue->type.kind != TYPE_QUEUE)
        return false;

    bool is_bound = name_is_in(queue->type.name, "TQueBind");
    const char *first = queue->type.position, *second = is_bound ? bound_position(queue) : NULL;
    bool loads =
        name_is_in(first, "VECIN") || (name_is_in(first, "GM") && name_is_in(second, "VECIN"));
    bool stores = name_is_in(first, "VECOUT") || name_is_in(second, "VECOUT");

    if (is_bound && !name_is_in(second, name_is_in(first, "VECIN")    ? "VECOUT"
                                        : name_is_in(first, "VECOUT") ? "GM"
                                                                      : "VECIN"))
        return false;
    if (!loads && !stores)
        return false;
    *producer = loads ? PIPE_LOAD : PIPE_VECTOR;
    *consumer = stores ? PIPE_STORE : PIPE_VECTOR;
    return true;
}
