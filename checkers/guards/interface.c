/* The guard on what an operator promises its callers. No case can show that this has changed: the
 * gate calls every version as the baseline declares it. */
#include "checkers/guards/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

/* A statement of an OpDef, the inference of its outputs, a torch schema, or a tiling function's
 * claim on its inputs' values. */
struct promise {
    const struct syntax *at;
    const char *spelling;
};

static bool is_in_opdef(const struct syntax *call)
{
    const struct syntax *owner = syntax_enclosing(call, SYNTAX_CLASS);

    for (size_t i = 0; owner && i < owner->arguments.count; i++)
        if (g_strcmp0(owner->arguments.items[i]->name, "OpDef") == 0)
            return true;
    return false;
}

/* Its names and literals in order, with constants replaced by what they stand for. */
static void spell(GString *spelling, const struct syntax *root)
{
    EACH_NODE (node, root) {
        const struct syntax *origin = node->kind == SYNTAX_NAME ? flow_origin(node) : node;

        if (origin != node && !syntax_contains(origin, node))
            EACH_NODE (part, origin)
                g_string_append_printf(spelling, "%s ", part->name ? part->name : "");
        else if (node->name)
            g_string_append_printf(spelling, "%s ", node->name);
    }
}

/* A declaration goes on through the calls that are chained to it. */
static const struct syntax *whole_chain(const struct syntax *call)
{
    while (syntax_is(call->parent, SYNTAX_MEMBER, NULL) &&
           syntax_is(call->parent->parent, SYNTAX_CALL, NULL))
        call = call->parent->parent;
    return call;
}

/* Of the function that an argument names, if that can be seen; else the argument. */
static const struct syntax *body_of(const struct syntax *argument)
{
    const struct symbol *function = argument ? argument->symbol : NULL;

    return function && function->declaration->body ? function->declaration->body : argument;
}

static const struct syntax *promised_by(const struct syntax *call)
{
    if (name_is_in(call->name, "Input Output Attr") && is_in_opdef(call))
        return whole_chain(call);
    if (name_is_in(call->name, "ExtendCfgInfo"))
        return syntax_argument(call, 1);
    if ((name_is_in(call->name, "def AddConfig") && call->receiver) ||
        g_str_has_suffix(call->name, "InputsDataDependency"))
        return syntax_argument(call, 0);
    if (name_is_in(call->name, "SetInferShape SetInferDataType InferShape InferDataType") &&
        (call->receiver || is_in_opdef(call)))
        return body_of(syntax_argument(call, 0));
    return NULL;
}

static GArray *promises_of(const struct source_model *source)
{
    struct syntax_list calls = source_nodes(source, SYNTAX_CALL);
    GArray *promises = NULL;

    for (size_t i = 0; i < calls.count; i++) {
        struct promise promise = {calls.items[i]->name ? promised_by(calls.items[i]) : NULL, NULL};

        if (!promise.at)
            continue;

        g_autoptr(GString) spelling = g_string_new(NULL);

        spell(spelling, promise.at);
        promise.spelling = intern(spelling->str);
        APPEND(&promises, &promise);
    }
    return promises;
}

static enum verdict find_changed_interface(struct check *check)
{
    g_autoptr(GArray) old = check->before ? promises_of(check->before->source) : NULL;
    g_autoptr(GArray) new = check->before ? promises_of(check->subject->source) : NULL;
    guint same = 0;

    while (same < MIN(LENGTH(old), LENGTH(new)) &&
           AT(old, struct promise, same)->spelling == AT(new, struct promise, same)->spelling)
        same++;
    if (same == MAX(LENGTH(old), LENGTH(new)))
        return VERDICT_CLEAN;

    bool drops = LENGTH(new) < LENGTH(old);
    const struct syntax *at = AT(drops ? old : new, struct promise, same)->at;

    check_breach(
        check, syntax_location(at), (struct identity){.kind = "interface"},
        MESSAGE(check, drops ? "dropped" : "changed", WITH("what", "%s", syntax_summary(at))));
    return VERDICT_CLEAN;
}

const struct check_type interface_check = {"interface", find_changed_interface,
                                           .messages = "changed dropped"};
