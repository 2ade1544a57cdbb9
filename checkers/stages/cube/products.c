/* Goes through a kernel's steps, and keeps track of what each tensor holds. A call that is not
 * understood leaves its destination holding something else, which ends the trail. */
#include "checkers/stages/cube/products.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/values.h"
#include "checkers/stages/cube/steps.h"

#define OBJECT_RESULTS "IterateAll IterateBatch GetTensorC GetBatchTensorC"
#define TAKES "AllocTensor DeQue Get"

enum { MOST_ALIASES = 16 };

enum content_kind {
    CONTENT_OTHER,
    CONTENT_ZERO,
    CONTENT_INPUT,   /* loaded from a GM tensor that holds no product */
    CONTENT_PRODUCT, /* as the cube unit made it, or only cast */
    CONTENT_SCALED,  /* a product times a scale that was known beforehand */
    CONTENT_SUM,     /* a product plus an input */
};

struct content {
    enum content_kind kind;
    const struct step *maker;   /* the Mmad or the call of the Matmul object */
    const struct step *load;    /* that brought it to UB */
    const struct symbol *input; /* the GM tensor of an input, or of a sum's addend */
    const struct step *work;    /* the step that zeroed, scaled or added */
    bool is_integer;            /* the product was made in int32 */
    bool is_spread;             /* the input is one row, copied into every row of a block */
};

struct tracker {
    struct check *check;
    enum detour_kind wanted;
    struct walk *walk;
    GHashTable *contents; /* struct content, by place */
    GHashTable *aliases;  /* the place of a global tensor, by its symbol */
    bool has_product, has_load, has_product_in_ub;
};

/* Pieces that are cut from one buffer at an offset are places of their own. */
static const struct syntax *whole_view(const struct symbol *tensor)
{
    const struct syntax *view = NULL;

    EACH (const struct definition, definition, tensor->definitions)
        if (!view && definition->kind != DEFINITION_UPDATE)
            view = syntax_uncast(definition->value);
    while (view && is_api_call(view, "ReinterpretCast"))
        view = view->receiver;
    return is_api_call(view, TAKES) || syntax_is(view, SYNTAX_NAME, NULL) ? view : NULL;
}

/* The queue, buffer, variable or kernel argument that stands for a tensor's memory; or NULL. */
static const struct symbol *place_of(const struct tracker *tracker, const struct syntax *tensor,
                                     const struct step *caller)
{
    const struct symbol *place = NULL;

    for (int hops = 0; tensor && hops < MOST_ALIASES; hops++) {
        const struct symbol *base =
            syntax_base_symbol(is_api_call(tensor, TAKES) ? tensor->receiver : tensor);

        if (!base)
            break;
        place = base;
        if (g_hash_table_contains(tracker->aliases, base))
            return g_hash_table_lookup(tracker->aliases, base);
        if (base->kind == SYMBOL_PARAMETER) {
            tensor = caller ? argument_for(base, caller->call) : NULL;
            caller = caller ? caller->caller : NULL;
        } else {
            tensor = whole_view(base);
        }
    }
    return place;
}

static const struct symbol *operand_place(const struct tracker *tracker, const struct step *step,
                                          size_t index)
{
    return place_of(tracker, syntax_argument(step->call, index), step->caller);
}

static struct content operand(const struct tracker *tracker, const struct step *step, size_t index)
{
    const struct content *content =
        g_hash_table_lookup(tracker->contents, operand_place(tracker, step, index));

    return content ? *content : (struct content){0};
}

static void put(struct tracker *tracker, const struct symbol *place, struct content content)
{
    if (place)
        g_hash_table_insert(tracker->contents, (void *)place, g_memdup2(&content, sizeof(content)));
}

static struct type operand_type(const struct step *step, size_t index)
{
    return syntax_type(syntax_argument(step->call, index));
}

static bool operand_is(const struct step *step, size_t index, enum optim_dtype dtype)
{
    return type_dtypes(operand_type(step, index)) == 1U << dtype;
}

static void note(struct tracker *tracker, enum detour_kind kind, const struct step *work,
                 const struct step *maker)
{
    const struct syntax *call = maker ? maker->call : NULL;

    if (call && kind == tracker->wanted)
        check_report(tracker->check, syntax_location(work->call), NAN,
                     MESSAGE(tracker->check, call->receiver ? "object" : "instruction",
                             WITH("api", "%s", work->call->name), WITH("maker", "%s", call->name),
                             WITH("line", "%d", call->line)));
}

/* The cube's class and the vector's often have a tensor each for one argument of the kernel. A
 * workspace holds many things, so only tensors at its very start are the same. */
static void follow_binding(struct tracker *tracker, const struct step *step)
{
    const struct syntax *address = syntax_uncast(syntax_argument(step->call, 0));
    const struct symbol *tensor = syntax_base_symbol(step->call->receiver);
    const struct symbol *target = place_of(tracker, address, step->caller);

    if (tensor && target && target->kind == SYMBOL_PARAMETER &&
        !name_has(target->name, "workspace"))
        g_hash_table_insert(tracker->aliases, (void *)tensor, (void *)target);
}

static void follow_product(struct tracker *tracker, const struct step *step)
{
    const struct syntax *named = step->call->arguments.count ? NULL : target_of(step->call);

    tracker->has_product = true;
    tracker->has_product_in_ub |=
        step->call->receiver && operand_type(step, 0).kind == TYPE_LOCAL_TENSOR;
    put(tracker, named ? named->symbol : operand_place(tracker, step, 0),
        (struct content){CONTENT_PRODUCT, step, .is_integer = operand_is(step, 0, OPTIM_INT32)});
}

static void follow_store(struct tracker *tracker, const struct step *step, struct content stored)
{
    if (stored.kind == CONTENT_SUM && stored.input == operand_place(tracker, step, 0))
        note(tracker, DETOUR_ADDEND, stored.work, stored.maker);
    /* Of the wider types, Fixpipe scales only from int32 to float16. */
    if (stored.kind == CONTENT_SCALED && stored.is_integer && operand_is(step, 0, OPTIM_FLOAT16))
        note(tracker, DETOUR_QUANTISE, stored.work, stored.maker);
}

static struct content follow_copy(struct tracker *tracker, const struct step *step)
{
    struct content moved = operand(tracker, step, 1);

    if (operand_type(step, 0).kind == TYPE_GLOBAL_TENSOR) {
        follow_store(tracker, step, moved);
        /* What the vector unit has worked on is no input of the operator when it comes back. */
        return moved.kind == CONTENT_PRODUCT ? moved : (struct content){.work = step};
    }
    if (operand_type(step, 1).kind != TYPE_GLOBAL_TENSOR) {
        tracker->has_load |= operand_type(step, 1).kind != TYPE_LOCAL_TENSOR;
        return moved;
    }

    const struct symbol *buffer = operand_place(tracker, step, 0);

    if (buffer && is_l1_position(buffer->type.position))
        return (struct content){0};
    tracker->has_load = true;
    tracker->has_product_in_ub |= moved.kind == CONTENT_PRODUCT;
    if (moved.kind == CONTENT_OTHER && !moved.work)
        moved = (struct content){CONTENT_INPUT, .input = operand_place(tracker, step, 1)};
    moved.load = step;
    return moved;
}

static struct content follow_fixpipe(struct tracker *tracker, const struct step *step)
{
    struct content made = operand(tracker, step, 1);

    tracker->has_product = true;
    return made.kind == CONTENT_PRODUCT
               ? made
               : (struct content){CONTENT_PRODUCT, step,
                                  .is_integer = operand_is(step, 1, OPTIM_INT32)};
}

static struct content follow_cast(struct tracker *tracker, const struct step *step)
{
    struct content cast = operand(tracker, step, 1);

    if (cast.kind != CONTENT_SCALED || !operand_is(step, 0, OPTIM_INT8))
        return cast;
    note(tracker, DETOUR_QUANTISE, cast.work, cast.maker);
    return (struct content){0};
}

/* Not one that is read from UB, where it may have been worked out, or from GM row by row. */
static bool is_known_scalar(const struct syntax *scalar)
{
    g_autoptr(GPtrArray) slice = flow_slice(scalar);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        int64_t index = 0;

        if (is_api_call(node, "GetValue") &&
            (syntax_type(node->receiver).kind != TYPE_GLOBAL_TENSOR ||
             !flow_constant(syntax_argument(node, 0), &index)))
            return false;
    }
    return true;
}

/* Which of a call's two sources is a product; 0 for neither. */
static size_t product_operand(const struct tracker *tracker, const struct step *step)
{
    if (operand(tracker, step, 1).kind == CONTENT_PRODUCT)
        return 1;
    return operand(tracker, step, 2).kind == CONTENT_PRODUCT ? 2 : 0;
}

static struct content follow_scaling(struct tracker *tracker, const struct step *step)
{
    size_t index = product_operand(tracker, step);

    if (!index)
        return (struct content){0};

    struct content scaled = operand(tracker, step, index);
    const struct syntax *scale = syntax_argument(step->call, 3 - index);

    if (syntax_type(scale).kind == TYPE_LOCAL_TENSOR
            ? operand(tracker, step, 3 - index).kind != CONTENT_INPUT
            : is_api_call(step->call, "Mul") || !is_known_scalar(scale))
        return (struct content){0};
    if (is_api_call(step->call, "AscendQuant"))
        note(tracker, DETOUR_QUANTISE, step, scaled.maker);
    scaled.kind = CONTENT_SCALED;
    scaled.work = step;
    return scaled;
}

/* Does a step of the loop other than a move or an Add write the sum, as a rescaling would? */
static bool is_reworked_in(const struct tracker *tracker, const struct symbol *sum,
                           struct step_loop loop)
{
    for (guint i = 0; i < tracker->walk->steps->len; i++) {
        const struct step *step = tracker->walk->steps->pdata[i];

        if (!step->call->symbol && !step->call->receiver && step_is_in(step, loop) &&
            !is_api_call(step->call, "Add DataCopy Copy Duplicate") &&
            operand_place(tracker, step, 0) == sum)
            return true;
    }
    return false;
}

/* "sum += product", with a new product in each turn of a loop. */
static bool accumulates(const struct tracker *tracker, const struct step *add, size_t index)
{
    const struct symbol *sum = operand_place(tracker, add, 0);
    struct step_loop loop = step_innermost_loop(add);

    return sum == operand_place(tracker, add, 3 - index) &&
           sum != operand_place(tracker, add, index) &&
           step_is_in(operand(tracker, add, index).maker, loop) &&
           !is_reworked_in(tracker, sum, loop);
}

/* Does an operand, with the load behind it, stay the same throughout the loop? */
static bool stays(struct walk *walk, const struct step *add, size_t index, const struct step *load,
                  struct step_loop loop)
{
    return step_repeats(walk, add, syntax_argument(add->call, index), loop, NULL) &&
           (!load || !step_is_in(load, loop) ||
            step_repeats(walk, load, syntax_argument(load->call, 1), loop, NULL));
}

/* In the form with repeats, a stride of 0 gives every repeat the same row. */
static bool has_no_repeat_stride(const struct syntax *add, size_t index)
{
    enum { PARAMETERS = 5, DESTINATION_REPEAT_STRIDE = 3 };
    const struct syntax *parameters = syntax_argument(add, PARAMETERS);
    const struct symbol *variable = syntax_base_symbol(parameters);
    const struct syntax *stride = syntax_argument(
        variable ? variable->declaration->right : parameters, DESTINATION_REPEAT_STRIDE + index);
    int64_t blocks = 0;

    EACH (const struct definition, definition, variable ? variable->definitions : NULL)
        if (syntax_is(definition->at->left, SYNTAX_MEMBER,
                      index == 1 ? "src0RepStride" : "src1RepStride"))
            stride = definition->value;
    return flow_constant(stride, &blocks) && blocks == 0;
}

static bool is_row_addend(const struct tracker *tracker, const struct step *add, size_t index)
{
    struct content addend = operand(tracker, add, index);
    struct content product = operand(tracker, add, 3 - index);

    if (addend.is_spread || has_no_repeat_stride(add->call, index))
        return true;
    for (struct step_loop loop = step_innermost_loop(add);
         loop.loop && !step_is_in(product.maker, loop); loop = step_outer_loop(loop))
        if (stays(tracker->walk, add, index, addend.load, loop) &&
            !stays(tracker->walk, add, 3 - index, product.load, loop))
            return true;
    return false;
}

static bool has_cube_bias(const struct tracker *tracker, const struct step *maker)
{
    const struct symbol *object = syntax_base_symbol(maker->call->receiver);

    for (guint i = 0; object && i < tracker->walk->steps->len; i++) {
        const struct syntax *call = ((const struct step *)tracker->walk->steps->pdata[i])->call;

        if (is_api_call(call, "SetBias") && syntax_base_symbol(call->receiver) == object)
            return true;
    }
    return is_api_call(maker->call, "MmadWithBias") ||
           (is_api_call(maker->call, "Mmad") && maker->call->arguments.count > 4);
}

static struct content follow_add(struct tracker *tracker, const struct step *add)
{
    size_t index = product_operand(tracker, add);

    /* Of two products, the sum so far is the one that is written over. */
    if (index == 1 && operand(tracker, add, 2).kind == CONTENT_PRODUCT &&
        operand_place(tracker, add, 0) == operand_place(tracker, add, 1))
        index = 2;

    struct content product = operand(tracker, add, index);
    struct content other = operand(tracker, add, 3 - index);

    if (!index || product.kind != CONTENT_PRODUCT)
        return (struct content){0};
    if (other.kind == CONTENT_INPUT) {
        if (is_row_addend(tracker, add, 3 - index)) {
            if (!has_cube_bias(tracker, product.maker))
                note(tracker, DETOUR_BIAS, add, product.maker);
            return (struct content){0};
        }
        return (struct content){CONTENT_SUM, product.maker, .input = other.input, .work = add};
    }
    if ((other.kind == CONTENT_PRODUCT && other.maker != product.maker) ||
        ((other.kind == CONTENT_PRODUCT || other.kind == CONTENT_ZERO) &&
         accumulates(tracker, add, index)))
        note(tracker, DETOUR_PARTIAL, add, product.maker);
    return (struct content){0};
}

static struct content follow_fill(struct tracker *tracker, const struct step *step)
{
    const struct syntax *value = flow_origin(syntax_argument(step->call, 1));
    bool is_zero = syntax_is(value, SYNTAX_LITERAL, NULL) && g_ascii_strtod(value->name, NULL) == 0;

    (void)tracker;
    return (struct content){.kind = is_zero ? CONTENT_ZERO : CONTENT_OTHER};
}

/* Broadcast<T, dimensions, axis>: along axis 0 it repeats a row, and along 1 a column. */
static struct content follow_broadcast(struct tracker *tracker, const struct step *step)
{
    struct syntax_list settings = step->call->template_arguments;
    struct content row = operand(tracker, step, 1);
    int64_t axis = 0;

    if (row.kind != CONTENT_INPUT || settings.count < 3 ||
        !flow_constant(settings.items[2], &axis) || axis != 0)
        return (struct content){0};
    row.is_spread = true;
    return row;
}

/* What a call leaves in its first argument. */
static struct content follow_call(struct tracker *tracker, const struct step *step)
{
    static const struct {
        const char *names;
        struct content (*follow)(struct tracker *, const struct step *);
    } followers[] = {
        {"DataCopy DataCopyPad", follow_copy},
        {"Fixpipe", follow_fixpipe},
        {"Cast", follow_cast},
        {"Mul Muls AscendQuant AscendDequant", follow_scaling},
        {"Add", follow_add},
        {"Duplicate", follow_fill},
        {"Broadcast BroadCast", follow_broadcast},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(followers); i++)
        if (name_is_in(step->call->name, followers[i].names))
            return followers[i].follow(tracker, step);
    return (struct content){0};
}

static void follow(struct tracker *tracker, const struct step *step)
{
    const struct syntax *call = step->call;

    if (call->symbol)
        return;
    if (is_api_call(call, call->receiver ? OBJECT_RESULTS : "Mmad MmadWithBias"))
        follow_product(tracker, step);
    else if (is_api_call(call, "SetGlobalBuffer"))
        follow_binding(tracker, step);
    else if (is_api_call(call, "SetValue"))
        put(tracker, place_of(tracker, call->receiver, step->caller), (struct content){0});
    else if (!call->receiver && call->arguments.count > 1)
        put(tracker, operand_place(tracker, step, 0), follow_call(tracker, step));
}

enum verdict report_detours(struct check *check, enum detour_kind kind)
{
    if (!uses_cube(check->subject->source))
        return VERDICT_NOT_APPLICABLE;

    g_auto(Walk) walk = kernel_walk(check->subject->source);
    g_autoptr(GHashTable) contents = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
    struct tracker tracker = {check, kind, &walk, contents, .aliases = aliases};

    for (guint i = 0; i < walk.steps->len && !walk.is_cut_short; i++)
        follow(&tracker, walk.steps->pdata[i]);
    /* What was missed may be the very bias or rescaling that makes a detour none. */
    if (walk.is_cut_short) {
        check_clear(check);
        return VERDICT_UNKNOWN;
    }
    /* Loads that are not seen to bring a product may still do so, by a way that was lost. */
    return tracker.has_product && (tracker.has_product_in_ub || !tracker.has_load)
               ? VERDICT_CLEAN
               : VERDICT_UNKNOWN;
}
