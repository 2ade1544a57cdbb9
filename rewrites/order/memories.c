/* Follows a view back through every value that its names are ever given. */
#include "rewrites/order/memories.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

enum { MAX_VISITS = 96, MAX_CALL_DEPTH = 6 };

struct tracer {
    struct memories found;
    struct visit {
        const struct symbol *symbol;
        const struct call_frame *frame;
        bool with_arguments;
    } visits[MAX_VISITS];
    size_t visit_count;
    int call_depth;
};

static void trace(struct tracer *tracer, const struct syntax *view, const struct call_frame *frame);

bool memory_is_global(const struct symbol *root)
{
    return root->kind == SYMBOL_PARAMETER;
}

static bool is_root(const struct symbol *symbol)
{
    struct type type = symbol->type;

    if (symbol->kind == SYMBOL_PARAMETER)
        return symbol->owner && symbol->owner->is_entry && type.is_pointer;
    return (type.kind == TYPE_QUEUE || type.kind == TYPE_BUFFER) && !type.is_pointer &&
           !type.is_reference;
}

static void add_root(struct memories *found, const struct symbol *root)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->roots[i] == root)
            return;
    if (found->count == MAX_MEMORIES)
        found->is_vague = true;
    else
        found->roots[found->count++] = root;
}

static bool is_first_visit(struct tracer *tracer, struct visit visit)
{
    for (size_t i = 0; i < tracer->visit_count; i++) {
        const struct visit *old = &tracer->visits[i];

        if (old->symbol == visit.symbol && old->frame == visit.frame &&
            old->with_arguments == visit.with_arguments)
            return false;
    }
    if (tracer->visit_count == MAX_VISITS) {
        tracer->found.is_vague = true;
        return false;
    }
    tracer->visits[tracer->visit_count++] = visit;
    return true;
}

static void trace_symbol(struct tracer *tracer, struct visit visit);

/* A call may point a tensor somewhere, with no assignment in sight. */
static void trace_binding(struct tracer *tracer, const struct syntax *use,
                          const struct call_frame *frame)
{
    if (syntax_is(use->parent, SYNTAX_INDEX, NULL) && use->parent->left == use &&
        syntax_type(use).is_array)
        use = use->parent;

    const struct syntax *call = use->parent;
    const struct symbol *parameter = symbol_for_argument(use);

    if (call->kind == SYNTAX_MEMBER && is_api_call(call->parent, "SetGlobalBuffer"))
        trace(tracer, syntax_argument(call->parent, 0), frame);
    else if (syntax_is(call, SYNTAX_MEMBER, "SetAddr") || is_api_call(call, "PopStackBuffer"))
        tracer->found.is_vague = true;
    else if (is_api_call(call, "AllocTensor DeQue"))
        trace(tracer, call->receiver, frame);
    else if (parameter && parameter->type.is_reference && !parameter->type.is_const)
        trace_symbol(tracer, (struct visit){parameter, NULL, false});
}

static void trace_symbol(struct tracer *tracer, struct visit visit)
{
    const struct symbol *symbol = visit.symbol;
    const struct call_frame *frame = visit.frame;

    if (is_root(symbol)) {
        add_root(&tracer->found, symbol);
        return;
    }
    if (frame && !syntax_contains(frame->function, symbol->declaration))
        frame = visit.frame = NULL;
    if (!is_first_visit(tracer, visit))
        return;
    for (size_t i = 0; frame && i < frame->function->arguments.count; i++)
        if (frame->function->arguments.items[i] == symbol->declaration)
            trace(tracer, syntax_argument(frame->call, i), frame->caller);
    EACH (const struct definition, definition, symbol->definitions) {
        bool counts = definition->kind == DEFINITION_ARGUMENT ? !frame && visit.with_arguments
                      : definition->kind == DEFINITION_UPDATE ? symbol->type.is_array
                                                              : true;

        if (counts && definition->value)
            trace(tracer, definition->value, frame);
    }
    for (size_t i = 0; i < symbol->uses.count; i++)
        trace_binding(tracer, symbol->uses.items[i], frame);
}

static void trace_call(struct tracer *tracer, const struct syntax *call,
                       const struct call_frame *frame)
{
    if (is_api_call(call, "AllocTensor DeQue Get GetWithOffset ReinterpretCast GetPhyAddr")) {
        trace(tracer, call->receiver, frame);
    } else if (is_api_call(call, "GetUserWorkspace")) {
        trace(tracer, syntax_argument(call, 0), frame);
    } else if (call->symbol && call->symbol->declaration->body &&
               tracer->call_depth < MAX_CALL_DEPTH) {
        struct call_frame inner = {call->symbol->declaration, call, frame};
        size_t visit_count = tracer->visit_count;

        tracer->call_depth++;
        EACH_NODE (node, inner.function->body)
            if (node->kind == SYNTAX_RETURN)
                trace(tracer, node->left, &inner);
        tracer->call_depth--;
        tracer->visit_count = visit_count; /* they name a frame that ends here */
    } else {
        tracer->found.is_vague = true;
    }
}

static void trace(struct tracer *tracer, const struct syntax *view, const struct call_frame *frame)
{
    view = syntax_uncast(view);
    switch (view ? view->kind : SYNTAX_UNKNOWN) {
    case SYNTAX_NAME:
    case SYNTAX_MEMBER:
        if (view->symbol)
            trace_symbol(tracer, (struct visit){view->symbol, frame, true});
        else
            tracer->found.is_vague = true;
        break;
    case SYNTAX_CALL:
        trace_call(tracer, view, frame);
        break;
    case SYNTAX_CONDITIONAL:
        trace(tracer, view->right, frame);
        G_GNUC_FALLTHROUGH;
    case SYNTAX_INDEX:
    case SYNTAX_UNARY:
    case SYNTAX_BINARY:
        trace(tracer, view->left, frame);
        break;
    case SYNTAX_LIST:
        for (size_t i = 0; i < view->arguments.count; i++)
            trace(tracer, view->arguments.items[i], frame);
        break;
    default:
        tracer->found.is_vague |= !syntax_is(view, SYNTAX_LITERAL, "nullptr");
    }
}

struct memories memories_of(const struct syntax *view, const struct call_frame *frame)
{
    struct tracer tracer = {0};

    trace(&tracer, view, frame);
    tracer.found.is_vague |= !tracer.found.count;
    return tracer.found;
}
