/* What the loops of a kernel do. */
#include "checkers/facts/loops.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

enum { MAX_DEPTH = 12 };

bool address_comes_from_data(const struct syntax *tensor)
{
    for (; syntax_is(tensor, SYNTAX_INDEX, NULL); tensor = tensor->left)
        if (flow_from_call(tensor->right, "GetValue"))
            return true;
    return false;
}

bool loop_is_innermost(const struct syntax *loop)
{
    EACH_NODE (node, loop ? loop->body : NULL)
        if (syntax_is_loop(node))
            return false;
    return loop != NULL;
}

bool loop_copies(const struct syntax *loop)
{
    g_autoptr(GPtrArray) calls = syntax_calls(loop ? loop->body : NULL, NULL, true);

    for (guint i = 0; i < calls->len; i++)
        if (is_api_call(calls->pdata[i], "DataCopy DataCopyPad"))
            return true;
    return false;
}

/* How a value moves from one turn of a loop to the next. */
enum motion { MOTION_NONE, MOTION_STEADY, MOTION_OTHER };

struct turn {
    const struct syntax *loop;
    const struct symbol *counter;
};

static enum motion motion_of(const struct turn *turn, const struct syntax *node, int depth);

static enum motion motion_of_name(const struct turn *turn, const struct symbol *symbol, int depth)
{
    enum motion motion = MOTION_NONE;

    if (symbol == turn->counter)
        return MOTION_STEADY;
    EACH (const struct definition, definition, symbol ? symbol->definitions : NULL) {
        if (!syntax_contains(turn->loop, definition->at))
            continue;
        enum motion given = motion_of(turn, definition->value, depth + 1);
        if (motion != MOTION_NONE || definition->kind == DEFINITION_OPAQUE)
            return MOTION_OTHER;
        if (definition->kind == DEFINITION_UPDATE)
            given = given == MOTION_NONE && name_is_in(definition->at->name, "+= ++")
                        ? MOTION_STEADY
                        : MOTION_OTHER;
        motion = given;
    }
    return motion;
}

static enum motion motion_of(const struct turn *turn, const struct syntax *node, int depth)
{
    enum motion motion = MOTION_NONE;
    int moving_parts = 0;

    node = syntax_uncast(node);
    if (!node || depth > MAX_DEPTH)
        return node ? MOTION_OTHER : MOTION_NONE;
    if (node->kind == SYNTAX_NAME)
        return motion_of_name(turn, node->symbol, depth);
    for (size_t i = 0; i < node->children.count && motion != MOTION_OTHER; i++) {
        enum motion part = motion_of(turn, node->children.items[i], depth + 1);
        moving_parts += part != MOTION_NONE;
        motion = MAX(motion, part);
    }
    bool is_linear =
        node->kind == SYNTAX_BINARY
            ? name_is_in(node->name, moving_parts == 1 ? "+ - *" : "+ -")
            : node->kind == SYNTAX_INDEX && (syntax_type(node).kind == TYPE_GLOBAL_TENSOR ||
                                             syntax_type(node).kind == TYPE_LOCAL_TENSOR);
    return motion == MOTION_NONE || is_linear ? motion : MOTION_OTHER;
}

static bool only_copies(const struct syntax *loop, const struct syntax *copy)
{
    EACH_NODE (node, loop->body)
        if ((node->kind == SYNTAX_CALL && !syntax_contains(copy, node) &&
             !g_str_has_suffix(node->name ? node->name : "", "Params")) ||
            node->kind == SYNTAX_IF || node->kind == SYNTAX_JUMP || syntax_is_loop(node))
            return false;
    return true;
}

/* "gm[i * 8]" with a length of 16: a sliding window, which no stride can express. */
static bool rows_overlap(const struct turn *turn, const struct syntax *tensor,
                         const struct syntax *count)
{
    int64_t length = 0;
    int64_t pitch = 1;

    if (tensor->kind != SYNTAX_INDEX)
        return false;
    const struct syntax *term = flow_origin(tensor->right);
    for (int depth = 0; term->kind == SYNTAX_BINARY && depth < MAX_DEPTH; depth++) {
        bool left_moves = motion_of(turn, term->left, 0) != MOTION_NONE;
        int64_t factor = 1;
        if (syntax_is(term, SYNTAX_BINARY, "*") &&
            (!is_literal_value(left_moves ? term->right : term->left, &factor) ||
             factor > INT16_MAX || factor < 1 || pitch > INT16_MAX))
            return false;
        pitch *= factor;
        term = syntax_uncast(left_moves ? term->left : term->right);
    }
    if (term->symbol != turn->counter)
        return false;
    return is_literal_value(count, &length) ? pitch < length : pitch == 1;
}

bool is_strided_copy_loop(const struct syntax *copy)
{
    const struct syntax *loop = syntax_enclosing_loop(copy);
    struct counted_loop counted;

    if (!loop || !flow_counted_loop(loop, &counted) || !only_copies(loop, copy))
        return false;
    struct turn turn = {loop, counted.counter};
    for (size_t i = 0; i < copy->arguments.count; i++) {
        const struct syntax *argument = copy->arguments.items[i];
        if (motion_of(&turn, argument, 0) != (i < 2 ? MOTION_STEADY : MOTION_NONE) ||
            (!counted.step && rows_overlap(&turn, argument, syntax_argument(copy, 2))))
            return false;
    }
    return true;
}

bool is_fallback_copy(const struct syntax *copy)
{
    for (const struct syntax *part = copy; part->parent; part = part->parent) {
        const struct syntax *test = part->parent;
        const struct syntax *other = part == test->body ? test->otherwise : test->body;
        g_autoptr(GPtrArray) calls =
            syntax_calls(test->kind == SYNTAX_IF ? other : NULL, NULL, false);

        for (guint i = 0; i < calls->len; i++)
            if (is_api_call(calls->pdata[i], "DataCopy DataCopyPad") &&
                !is_strided_copy_loop(calls->pdata[i]) &&
                syntax_base_symbol(syntax_argument(calls->pdata[i], 0)) ==
                    syntax_base_symbol(syntax_argument(copy, 0)))
                return true;
    }
    return false;
}
