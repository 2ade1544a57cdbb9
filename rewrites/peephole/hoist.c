#include "rewrites/peephole/hoist.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/invariants.h"
#include "checkers/facts/vector_calls.h"
#include "rewrites/peephole/calls.h"
#include "rewrites/peephole/liveness.h"
#include "rewrites/support/inputs.h"
#include "rewrites/support/offer.h"

#include <string.h>

/* The place that the step writes, if that is in one TBuf that nothing hides. */
static const struct place *written_buffer(const struct ub_map *map, const struct step *step)
{
    const struct access *access = access_of(map, step, 0);
    const struct variable *base = access ? access->place.base : NULL;

    return base && base->symbol && base->symbol->type.kind == TYPE_BUFFER &&
                   base->symbol->kind != SYMBOL_PARAMETER && !base->symbol->type.is_array &&
                   access->place.offset && place_is_private(map, &access->place)
               ? &access->place
               : NULL;
}

static bool is_constexpr_if(const struct syntax *node)
{
    const char *text = node->file->text + node->start + strlen("if");

    return node->kind == SYNTAX_IF && !node->in_macro &&
           g_str_has_prefix(text + strspn(text, " \t"), "constexpr");
}

/* Is the step inside `root`, or in a function that is called there? */
static bool runs_within(const struct step *step, const struct syntax *root)
{
    bool is_within = syntax_contains(root, step->node);

    for (const struct frame *frame = step->frame; frame && !is_within; frame = frame->caller)
        is_within = syntax_contains(root, frame->call);
    return is_within;
}

/* Is only one of the two ever compiled into a class? */
static bool is_alternative(const struct step *other, const struct syntax *call)
{
    for (const struct syntax *part = call; part->parent; part = part->parent) {
        const struct syntax *choice = part->parent;
        bool is_class_wide = choice->kind == SYNTAX_IF;

        EACH_NODE (name, is_class_wide ? choice->condition : NULL)
            is_class_wide &= !name->symbol || name->symbol->owner != function_of(call)->symbol;
        if (is_class_wide && is_constexpr_if(choice) && !runs_within(other, part) &&
            runs_within(other, choice))
            return true;
    }
    return false;
}

static bool is_under_constexpr_if(const struct step *step)
{
    const struct syntax *node = step->node;

    for (const struct frame *frame = step->frame; frame; node = frame->call, frame = frame->caller)
        for (; node; node = node->parent)
            if (is_constexpr_if(node))
                return true;
    return false;
}

/* Then it compiles for every dtype of the operator. */
static bool has_fixed_types(const struct syntax *node)
{
    EACH_NODE (part, node) {
        enum type_kind kind = syntax_type(part).kind;

        if ((part->kind == SYNTAX_TYPE || part->symbol) && kind != TYPE_FLOAT &&
            kind != TYPE_INTEGER)
            return false;
    }
    return true;
}

/* Could it be written in any method of the class, with the same value? */
static bool is_class_constant(const struct syntax *node, const struct syntax *place)
{
    EACH_NODE (part, node) {
        const struct symbol *symbol = part->symbol;

        if (part->kind == SYNTAX_CALL || part->kind == SYNTAX_MEMBER ||
            (!symbol && part->kind == SYNTAX_NAME && !g_ascii_isupper(part->name[0])))
            return false;
        if (!symbol)
            continue;
        bool is_type = part->kind == SYNTAX_TYPE;
        bool is_declared = symbol->declaration->file != place->file ||
                           symbol->declaration->order < place->order || symbol->owner;

        if (!is_declared || function_of(symbol->declaration) ||
            (!is_type && symbol->kind != SYMBOL_MACRO && !symbol->type.is_const) ||
            (symbol->kind == SYMBOL_MEMBER && !symbol->declaration->right))
            return false;
    }
    return true;
}

static const struct syntax *sole_setup(const struct symbol *buffer)
{
    const struct syntax *setup = NULL;

    for (size_t i = 0; i < buffer->uses.count; i++) {
        const struct syntax *user = buffer->uses.items[i]->parent;

        if (!is_api_call(user, "InitBuffer"))
            continue;
        if (setup)
            return NULL;
        setup = user;
    }
    return setup && setup->arguments.count == 2 && is_plain_statement(setup) ? setup : NULL;
}

/* Every other write is of another type's branch, and on the vector pipe as the new fill is. */
static bool is_only_writer(const struct ub_map *map, const struct syntax *call, struct place place)
{
    place.length = NULL;
    for (guint i = 0; i < map->course->steps->len; i++) {
        const struct step *step = map->course->steps->pdata[i];
        /* From outside the class, only its methods could write the buffer. */
        bool is_outside =
            step->kind == STEP_HIDDEN && (!step->frame || step->frame->function->symbol->is_entry);

        if (step->node != call && !is_outside && step_may_write(map, step, &place) &&
            !(step->kind == STEP_CALL && !name_has(step->node->name, "DataCopy") &&
              is_alternative(step, call)))
            return false;
    }
    return true;
}

static bool find_setup(const struct ub_map *map, const struct step *step, struct hoist *hoist)
{
    const struct syntax *call = step->node;
    const struct source_model *source = call->file->model;
    const struct place *place = written_buffer(map, step);
    const struct syntax *tensor = flow_origin(syntax_argument(call, 0));

    if (!place || !is_api_call(call, "Duplicate") || !is_element_wise(call) ||
        !is_api_call(tensor, "Get") || tensor->arguments.count ||
        tensor->template_arguments.count != 1 || tensor->receiver->kind != SYNTAX_NAME ||
        tensor->receiver->symbol != place->base->symbol)
        return false;
    const struct syntax *setup = sole_setup(place->base->symbol);
    const struct syntax *type = tensor->template_arguments.items[0];

    *hoist = (struct hoist){HOIST_TO_SETUP, call, setup, tensor};
    return setup && !syntax_repeating_loop(setup) &&
           function_of(setup)->symbol->owner == place->base->symbol->owner &&
           function_of(call)->symbol->owner == place->base->symbol->owner &&
           is_class_constant(syntax_argument(call, 1), setup) && is_class_constant(type, setup) &&
           (!call->template_arguments.count ||
            is_class_constant(call->template_arguments.items[0], setup)) &&
           (!is_under_constexpr_if(step) || (has_fixed_types(type) && has_fixed_types(call->left) &&
                                             has_fixed_types(syntax_argument(call, 1)))) &&
           !kernel_has_call(source, "Reset Destroy") && !uses_cube(source) &&
           is_only_writer(map, call, *place);
}

/* Does every turn that follows the first find the bytes that this one left? */
static bool lasts_through(const struct ub_map *map, const struct step *step,
                          const struct syntax *loop)
{
    const struct place *place = written_buffer(map, step);

    for (guint i = 0; place && i < map->course->steps->len; i++) {
        const struct step *other = map->course->steps->pdata[i];

        if (other->node != step->node && runs_within(other, loop) &&
            (step_may_write(map, other, place) || step_moves(other, place)))
            return false;
    }
    return place;
}

/* The first turn comes to it, and no other turn has the counter's first value. */
static bool is_in_first_turn(const struct syntax *call, const struct syntax *loop)
{
    struct counted_loop counted;

    if (!flow_counted_loop(loop, &counted) || call->parent->parent != loop->body ||
        loop->in_macro || counted.first->kind == SYNTAX_LIST)
        return false;
    g_auto(LoopTurn) turn = turn_of(loop);

    EACH_NODE (node, loop->body)
        if (syntax_is(node, SYNTAX_JUMP, "continue") && node->order < call->order)
            return false;
    EACH_NODE (node, counted.first)
        if (node->in_macro || (node->kind == SYNTAX_CALL && !is_api_call(node, "GetBlockIdx")))
            return false;
    return !turn_changes(&turn, counted.first) && names_reach(counted.first, call) &&
           names_reach(loop->step->left, call);
}

/* Nothing that it would pass could be ordering it after another pipe. */
static bool can_precede(const struct syntax *call, const struct syntax *loop)
{
    struct counted_loop counted;
    int64_t first = 0, limit = 0;

    EACH_NODE (node, loop->body)
        if (node->order < call->parent->order &&
            (node->kind == SYNTAX_CALL || node->kind == SYNTAX_IF || node->kind == SYNTAX_ASSIGN))
            return false;
    EACH_NODE (node, call)
        if (node->symbol && syntax_contains(loop, node->symbol->declaration))
            return false;
    return loop->body->children.count > 1 && flow_counted_loop(loop, &counted) &&
           flow_constant(counted.first, &first) && flow_constant(counted.limit, &limit) &&
           first < limit;
}

static bool find_loop(const struct ub_map *map, const struct step *step, struct hoist *hoist)
{
    const struct syntax *call = step->node;
    bool is_load = !is_api_call(call, "Duplicate");
    const struct syntax *loop = syntax_enclosing_loop(call);

    if (!loop || !is_in_first_turn(call, loop) || !repeats_idly(loop, call, call, is_load) ||
        (is_load ? !is_unwritten_input(syntax_argument(call, 1)) : !is_element_wise(call)))
        return false;
    g_auto(LoopTurn) turn = turn_of(loop);

    *hoist = (struct hoist){can_precede(call, loop) ? HOIST_BEFORE_LOOP : HOIST_FIRST_TURN, call,
                            .place = loop};
    return !turn_changes(&turn, syntax_argument(call, 2)) && lasts_through(map, step, loop);
}

static bool holds_everywhere(const struct ub_map *map, const GPtrArray *steps, struct hoist *hoist,
                             bool (*find)(const struct ub_map *, const struct step *,
                                          struct hoist *))
{
    bool is_repeated = false;

    for (guint i = 0; i < steps->len; i++)
        is_repeated |= ((const struct step *)steps->pdata[i])->is_repeated;
    for (guint i = 0; is_repeated && i < steps->len; i++)
        if (!find(map, steps->pdata[i], hoist))
            return false;
    return is_repeated;
}

/* Of the fills of one buffer for several dtypes, only one can be made beforehand. */
static bool is_set_up(const GArray *hoists, const struct hoist *hoist)
{
    EACH (const struct hoist, other, hoists)
        if (other->kind == HOIST_TO_SETUP && other->place == hoist->place)
            return true;
    return false;
}

GArray *hoists_find(const struct subject *subject, const struct ub_map *map)
{
    g_autoptr(GPtrArray) calls = kernel_calls(subject->source, "Duplicate DataCopy DataCopyPad");
    GArray *hoists = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const GPtrArray *steps = course_steps_of(map->course, call);
        struct hoist hoist;

        if (steps && is_plain_statement(call) && call->parent->parent->children.count > 1 &&
            call_has_run(subject, call) &&
            (holds_everywhere(map, steps, &hoist, find_setup) ||
             holds_everywhere(map, steps, &hoist, find_loop)) &&
            !is_set_up(hoists, &hoist))
            APPEND(&hoists, &hoist);
    }
    return hoists;
}

/* How many elements the buffer has. InitBuffer rounds up to a block, and the old fill may have
 * reached that far. */
static const char *length_of(struct patch *patch, const struct hoist *hoist)
{
    const struct syntax *bytes = syntax_argument(hoist->place, 1);
    const struct syntax *type = hoist->tensor->template_arguments.items[0];

    if (!flow_is_multiple(bytes, CHIP_BLOCK_BYTES))
        return internf("%s.GetSize()", syntax_text(hoist->tensor));
    if (syntax_is(bytes, SYNTAX_BINARY, "*") && bytes->right->kind == SYNTAX_SIZEOF &&
        syntax_equal(bytes->right->left, type)) {
        patch_quote(patch, bytes->left);
        return syntax_text(bytes->left);
    }
    return internf("%s / sizeof(%s)", patch_quote(patch, bytes), syntax_text(type));
}

static void write_setup(struct patch *patch, const struct hoist *hoist)
{
    struct new_call fill = call_like(hoist->call, NULL);
    const struct syntax *last = hoist->place->parent;
    struct syntax_list siblings = last->parent->children;

    while (last->position + 1 < siblings.count &&
           is_api_call(siblings.items[last->position + 1]->left, "InitBuffer"))
        last = siblings.items[last->position + 1];
    fill.arguments[0].text = patch_quote(patch, hoist->tensor);
    fill.arguments[2].text = length_of(patch, hoist);
    patch_quote(patch, syntax_argument(hoist->call, 1));
    patch_insert_after(patch, last, internf("%s;", call_text(&fill)));
    call_delete(patch, hoist->call);
}

void hoist_write(struct patch *patch, const struct hoist *hoist)
{
    struct new_call same = call_like(hoist->call, NULL);
    struct counted_loop counted;

    if (hoist->kind == HOIST_TO_SETUP) {
        write_setup(patch, hoist);
        return;
    }
    patch_quote(patch, hoist->call);
    if (hoist->kind == HOIST_BEFORE_LOOP) {
        patch_insert_before(
            patch, hoist->place,
            internf("%s%s;", edit_own_comment(hoist->call->parent), call_text(&same)));
        patch_delete(patch, hoist->call->parent);
    } else if (flow_counted_loop(hoist->place, &counted)) {
        patch_replace(patch, hoist->call->parent,
                      internf("if (%s == %s) {\n\t%s;\n}", counted.counter->name,
                              patch_quote(patch, counted.first), call_text(&same)));
    }
}
