/* What the library's calls do with their operands. */
#include "rewrites/peephole/place.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/vector_calls.h"

#define ACCUMULATING "Axpy FusedMulAdd FusedMulAddRelu MulAddDst"

/* Such as a member of a base class that the model lacks. */
static bool may_be_undeclared_tensor(const struct syntax *call, const struct syntax *operand)
{
    return operand && operand != call->left && operand->kind != SYNTAX_LITERAL &&
           !operand->qualifier && syntax_type(operand).kind == TYPE_UNKNOWN &&
           is_element_wise(call);
}

/* Without a `count` of elements it may reach to the end of its buffer. */
static void add_access(struct ub_map *map, const struct step *step, const struct syntax *operand,
                       unsigned effects, const struct amount *count)
{
    struct expression expression = {operand, step->frame};
    struct buffer_set buffers = {0};

    if (!add_buffers_of(map, expression, &buffers)) {
        if (!may_be_undeclared_tensor(step->node, operand))
            return;
        buffers = (struct buffer_set){{1}};
    }
    struct access access = {place_of(map->course, expression), effects, operand};

    access.place.buffers = buffers;
    access.place.length =
        amount_combine(map->course, count, "*", amount_of_type(map->course, access.place.element));
    APPEND((GArray **)&map->accesses->pdata[step->index], &access);
}

/* A template argument that is no type may make a call ignore its count, or reuse its source. */
static bool has_options(const struct syntax *call)
{
    for (size_t i = 0; i < call->template_arguments.count; i++)
        if (call->template_arguments.items[i]->kind != SYNTAX_TYPE ||
            name_is_in(call->template_arguments.items[i]->name, "true false") ||
            call->template_arguments.items[i]->qualifier)
            return true;
    return false;
}

/* And, Or and Not count 16-bit units, whatever their type. */
bool is_element_wise(const struct syntax *call)
{
    struct vector_call vector;

    return vector_call_of(call, &vector) && call->arguments.count == vector.operands + 1 &&
           !has_options(call) && !name_has(call->name, "Reduce") &&
           !name_is_in(call->name, "And Or Not " COUNTED_ROUTINES);
}

/* What a call does with its first operand and with the others. */
struct manner {
    unsigned first, others;
    bool counts_first, counts_others; /* by its last argument */
    size_t uncounted;                 /* one of the others that it does not, or 0 */
};

static struct manner manner_of(const struct syntax *call)
{
    const unsigned anything = EFFECT_READS | EFFECT_WRITES, fills = EFFECT_WRITES | EFFECT_FILLS;
    size_t given = call->arguments.count;
    bool is_plain = !has_options(call);
    struct vector_call vector;

    if (is_element_wise(call))
        return (struct manner){name_is_in(call->name, ACCUMULATING) ? anything : fills,
                               EFFECT_READS, true, true, 0};
    if (is_plain && given == 3 &&
        name_is_in(call->name, COUNTED_ROUTINES " Ceil Floor Frac Round Sign Trunc"))
        return (struct manner){fills, EFFECT_READS, true, true, 0};
    if (name_is_in(call->name, "DataCopy") && given == 3 &&
        syntax_type(syntax_argument(call, 2)).kind == TYPE_INTEGER)
        return (struct manner){fills, EFFECT_READS, true, true, 0};
    if (is_plain && given == 5 && name_is_in(call->name, "Compare CompareScalar Compares"))
        return (struct manner){EFFECT_WRITES, EFFECT_READS, false, true, 0};
    if (is_plain && given == 6 && name_is_in(call->name, "Select"))
        return (struct manner){fills, EFFECT_READS, true, true, 1};
    if (is_plain && given == 4 && name_is_in(call->name, "ReduceMax ReduceMin ReduceSum"))
        return (struct manner){EFFECT_WRITES, EFFECT_READS, false, true, 2};
    if (name_is_in(call->name, "Brcb Copy DataCopy DataCopyPad Gather"))
        return (struct manner){.first = EFFECT_WRITES, .others = EFFECT_READS};
    bool is_basic = vector_call_of(call, &vector) && !name_has(call->name, "Reduce") &&
                    !name_is_in(call->name, COUNTED_ROUTINES);

    return (struct manner){.first = anything, .others = is_basic ? EFFECT_READS : anything};
}

static void expose(struct ub_map *map, const struct step *step, const struct syntax *operand)
{
    add_buffers_of(map, (struct expression){operand, step->frame}, &map->exposed);
}

static void read_function(struct ub_map *map, const struct step *step)
{
    const struct syntax *call = step->node;
    struct manner manner = manner_of(call);
    const struct amount *count =
        manner.counts_others
            ? amount_of(map->course,
                        (struct expression){syntax_argument(call, call->arguments.count - 1),
                                            step->frame})
            : NULL;

    /* "x(i)" */
    add_access(map, step, call->left, EFFECT_READS | EFFECT_WRITES, NULL);
    for (size_t i = 0; i < call->arguments.count; i++) {
        const struct syntax *operand = call->arguments.items[i];
        bool is_scratch = i && i == manner.uncounted && name_has(call->name, "Reduce");

        if (call->parent->kind != SYNTAX_STATEMENT || syntax_type(operand).kind == TYPE_QUEUE)
            expose(map, step, operand);
        add_access(map, step, operand,
                   is_scratch ? EFFECT_WRITES
                   : i        ? manner.others
                              : manner.first,
                   (i ? i != manner.uncounted : manner.counts_first) ? count : NULL);
    }
}

static void read_method(struct ub_map *map, const struct step *step)
{
    const struct syntax *call = step->node;
    const struct syntax *first = syntax_argument(call, 0);

    if (name_is_in(call->name, SLOTS) && !first) {
        add_access(map, step, call->receiver, EFFECT_TAKES, NULL);
    } else if (name_is_in(call->name, "FreeTensor")) {
        add_access(map, step, first, EFFECT_FREES, NULL);
    } else if (name_is_in(call->name, "EnQue")) {
        add_access(map, step, first, EFFECT_READS | EFFECT_HANDS_OVER, NULL);
        /* Through another queue it comes back as that one's. */
        struct buffer_set queue = {0};
        const struct access *tensor = access_of(map, step, 0);

        add_buffers_of(map, (struct expression){call->receiver, step->frame}, &queue);
        if (!tensor || !buffer_sets_meet(&queue, &tensor->place.buffers)) {
            expose(map, step, first);
            expose(map, step, call->receiver);
        }
    } else if (name_is_in(call->name, "GetValue")) {
        add_access(map, step, call->receiver, EFFECT_READS,
                   amount_combine(map->course,
                                  amount_of(map->course, (struct expression){first, step->frame}),
                                  "+", amount_number(map->course, 1)));
    } else if (name_is_in(call->name, "SetValue")) {
        add_access(map, step, call->receiver, EFFECT_WRITES, NULL);
    } else if (!name_is_in(call->name, VIEWS " InitBuffer GetSize SetSize FreeAllEvent")) {
        expose(map, step, call->receiver);
        for (size_t i = 0; i < call->arguments.count; i++)
            expose(map, step, call->arguments.items[i]);
    }
}

/* A function whose caller is not seen may use its buffers at any time. */
static void expose_strays(struct ub_map *map, const struct step *step)
{
    const struct frame *root = step->frame;

    while (root->caller)
        root = root->caller;
    EACH (const struct access, access,
          root->function->symbol->is_entry ? NULL : accesses_of(map, step))
        buffer_set_add(&map->exposed, &access->place.buffers);
}

static bool uses_addresses(const struct source_model *source)
{
    struct syntax_list variables = source_nodes(source, SYNTAX_VARIABLE);

    for (size_t i = 0; i < variables.count; i++)
        if (syntax_type(variables.items[i]).kind == TYPE_LOCAL_TENSOR &&
            !syntax_type(variables.items[i]).is_array &&
            syntax_is(variables.items[i]->right, SYNTAX_LIST, NULL) &&
            variables.items[i]->right->arguments.count > 1)
            return true;
    return kernel_has_call(source, "InitBufPool SetAddr GetBaseAddr LocalTensor");
}

static void accesses_free(void *accesses)
{
    if (accesses)
        g_array_unref(accesses);
}

struct ub_map *ub_map_new(const struct source_model *source)
{
    struct course *course = uses_addresses(source) ? NULL : course_new(source);

    if (!course)
        return NULL;
    struct ub_map *map = g_new0(struct ub_map, 1);

    *map = (struct ub_map){course, g_ptr_array_new_with_free_func(accesses_free), g_ptr_array_new(),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free), .exposed = {{1}}};
    map->sets_mask = kernel_has_call(source, "SetMaskCount SetVectorMask");
    map->may_see_sign_of_zero =
        kernel_has_call(source, "Div Reciprocal Rsqrt Power And Or ShiftRight ReinterpretCast");
    g_ptr_array_set_size(map->accesses, (int)course->steps->len);
    g_ptr_array_add(map->buffers, NULL);
    EACH (const struct expression, leak, course->leaks)
        add_buffers_of(map, *leak, &map->exposed);
    for (guint i = 0; i < course->steps->len; i++) {
        const struct step *step = course->steps->pdata[i];

        if (step->kind != STEP_CALL)
            continue;
        (step->node->receiver ? read_method : read_function)(map, step);
        expose_strays(map, step);
    }
    return map;
}

void ub_map_free(struct ub_map *map)
{
    course_free(map->course);
    g_ptr_array_unref(map->accesses);
    g_ptr_array_unref(map->buffers);
    g_hash_table_unref(map->holdings);
    g_free(map);
}

const GArray *accesses_of(const struct ub_map *map, const struct step *step)
{
    return map->accesses->pdata[step->index];
}

const struct access *access_of(const struct ub_map *map, const struct step *step, size_t argument)
{
    EACH (const struct access, access, accesses_of(map, step))
        if (access->operand == syntax_argument(step->node, argument))
            return access;
    return NULL;
}
