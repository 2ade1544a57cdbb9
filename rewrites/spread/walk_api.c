/* What the framework's calls read and write. Any that is not named here ends the walk: atomics,
 * waits between cores, the cube, and all that sets a mode for later calls. */
#include "rewrites/spread/walk.h"

#include "base/text.h"
#include "checkers/facts/arithmetic.h"
#include "checkers/facts/vector_calls.h"

#define HARMLESS                                                                                   \
    "ASSERT ASCENDC_ASSERT assert static_assert _Pragma REGISTER_TILING_DEFAULT GetTPipePtr "      \
    "FetchEventID AllocEventID ReleaseEventID SetL2CacheHint SetSize GetSize FreeTensor "          \
    "DataCacheCleanAndInvalid ToFloat ToBfloat16 ScalarCast sqrt sqrtf abs fabs fabsf exp expf "   \
    "log logf __builtin_inff infinity lowest quiet_NaN epsilon"
#define ARITHMETIC "min max AlignUp CeilDiv DivCeil Ceil CeilDivision TILING_KEY_IS"
#define FLAGS "SetFlag WaitFlag set_flag wait_flag"
#define BARRIERS "PipeBarrier pipe_barrier"
/* They write their first tensor and read the others, to an extent that is not worked out. */
#define UNMEASURED                                                                                 \
    COUNTED_ROUTINES " ArithProgression BlockReduceMax BlockReduceMin BlockReduceSum Brcb "        \
                     "BroadCast Broadcast Copy CreateVecIndex FasterGelu FasterGeluV2 Gather "     \
                     "PairReduceSum ReduceMax ReduceMin ReduceSum SoftMax Swish Transpose "        \
                     "WholeReduceMax WholeReduceMin WholeReduceSum"
#define ACCUMULATING "Axpy FusedMulAdd FusedMulAddRelu MulAddDst"

enum { MAX_ARGUMENTS = 12, SOFTMAX_OUTPUTS = 3 };

static struct type element_of(const struct syntax *call)
{
    return syntax_type(call->template_arguments.count ? call->template_arguments.items[0] : NULL);
}

static void note(struct walk *walk, const struct syntax *call, const struct value *view,
                 bool is_write, struct sum length)
{
    walk_access(walk, view,
                (struct access){call, .reach = length, .filled = length, .is_write = is_write});
}

/* The bytes of GM from a copy's first to its last, and in `run` those of a copy of one run. */
static struct sum copy_span(const struct syntax *call, const struct value *parameters, bool is_load,
                            struct sum *run)
{
    struct sum unit = sum_number(is_api_call(call, "DataCopyPad") ? 1 : CHIP_BLOCK_BYTES);
    struct sum runs = value_sum(parameters->items[0]);
    struct sum length = sum_multiply(value_sum(parameters->items[1]), unit);
    struct sum gap = sum_multiply(value_sum(parameters->items[is_load ? 2 : 3]), unit);

    *run = sum_is(runs, 1) ? length : SUM_LOST;
    return sum_is(runs, 1) ? length : sum_subtract(sum_multiply(runs, sum_add(length, gap)), gap);
}

static void walk_copy(struct walk *walk, const struct syntax *call,
                      const struct value *const *values)
{
    if (call->arguments.count < 3 || values[0]->kind != VALUE_VIEW ||
        values[1]->kind != VALUE_VIEW) {
        walk_fail(walk);
        return;
    }
    const char *type = syntax_type(syntax_argument(call, 2)).name;
    /* The fields of other parameters, such as those of a change of format, mean other things. */
    bool has_runs = values[2]->kind == VALUE_LIST && call->arguments.count <= 4 &&
                    (!type || name_is_in(type, "DataCopyParams DataCopyExtParams"));

    for (size_t i = 2; i-- > 0;) {
        struct sum length = value_sum(values[2]);
        bool is_global = values[i]->storage->is_global;

        if (has_runs) {
            struct sum run;
            struct sum span = copy_span(call, values[2], i == 1, &run);

            length = sum_divide(is_global ? span : run, size_of(walk, values[i]->element));
        }
        /* DataCopyPad fills UB up to the end of a block. */
        bool is_padded = i == 0 && !is_global && is_api_call(call, "DataCopyPad");

        walk_access(walk, values[i],
                    (struct access){call, .reach = is_padded ? SUM_LOST : length, .filled = length,
                                    .is_write = i == 0});
    }
}

enum role { ROLE_READ, ROLE_WRITE, ROLE_SCRATCH, ROLE_MASK };

static enum role role_of(const struct syntax *call, const struct value *const *values, size_t index)
{
    bool is_bytes = name_is_in(values[index]->element.name, "uint8_t");

    if (is_api_call(call, "Select") && index == 1)
        return ROLE_MASK;
    if (index == 0)
        return is_api_call(call, "Compare CompareScalar") ? ROLE_MASK : ROLE_WRITE;
    if (is_api_call(call, "SoftMax") && index < SOFTMAX_OUTPUTS &&
        call->arguments.count > SOFTMAX_OUTPUTS && values[SOFTMAX_OUTPUTS]->kind == VALUE_VIEW)
        return ROLE_WRITE;
    if (index > 1 && (g_str_has_prefix(call->name, "Reduce") ||
                      (is_bytes && is_api_call(call, LIBRARY_ROUTINES))))
        return values[index]->rank ? ROLE_READ : ROLE_SCRATCH;
    return ROLE_READ;
}

/* The number of elements that it works on, lost if not known. False for an unknown call. */
static bool vector_count(const struct syntax *call, const struct value *const *values,
                         struct sum *count)
{
    struct vector_call vector;
    size_t given = call->arguments.count;

    *count = SUM_LOST;
    if (vector_call_of(call, &vector)) {
        if (vector.count)
            *count = value_sum(values[vector.operands]);
        return true;
    }
    if (is_api_call(call, given == 5 ? "Compare CompareScalar" : given == 6 ? "Select" : "")) {
        *count = value_sum(values[given - 1]);
        return true;
    }
    return given > 1 && is_api_call(call, UNMEASURED);
}

static void walk_vector_call(struct walk *walk, const struct syntax *call,
                             const struct value *const *values, struct sum count)
{
    const struct type bit = {TYPE_OTHER, .name = "bit"};
    bool is_reduction = g_str_has_prefix(call->name, "Reduce") && !count.is_lost;

    if (is_api_call(call, ACCUMULATING))
        note(walk, call, values[0], false, count);
    for (size_t i = call->arguments.count; i-- > 0;) {
        const struct value *view = values[i];
        enum role role = role_of(call, values, i);

        if (view->kind != VALUE_VIEW && i > 0 &&
            syntax_type(syntax_argument(call, i)).kind != TYPE_LOCAL_TENSOR)
            continue;
        if (view->kind != VALUE_VIEW || view->storage->is_global)
            walk_fail(walk);
        else if (role == ROLE_READ || (role == ROLE_MASK && i > 0))
            note(walk, call, role == ROLE_MASK ? view_as(walk, view, bit, 0) : view, false, count);
    }
    for (size_t i = call->arguments.count; !walk->has_failed && i-- > 0;) {
        enum role role = role_of(call, values, i);

        if (values[i]->kind != VALUE_VIEW || role == ROLE_READ || (role == ROLE_MASK && i > 0))
            continue;
        struct access write = {call, .reach = count, .filled = count, .is_write = true};

        if (role == ROLE_SCRATCH || is_reduction) {
            write.reach = SUM_LOST;
            write.filled = role == ROLE_SCRATCH ? SUM_LOST : sum_number(1);
        }
        walk_access(walk, role == ROLE_MASK ? view_as(walk, values[i], bit, 0) : values[i], write);
    }
}

static void walk_wait(struct walk *walk, const struct syntax *call)
{
    struct atoms *atoms = &walk->outline->atoms;
    GPtrArray *visits = walk->outline->visits;

    /* A core may never come to the one turn that waits. */
    for (const struct fact *fact = walk->state.facts; fact; fact = fact->before) {
        const struct atom *test = atom_at(atoms, fact->test);
        bool holds = fact->holds;

        if (name_is_in(test->name, "!") && sum_as_atom(test->left)) {
            test = atom_at(atoms, sum_as_atom(test->left));
            holds = !holds;
        }
        if (holds && name_is_in(test->name, "==") && test->loop && !walk->written)
            ((struct visit *)visits->pdata[test->loop - 1])->carries = true;
    }
    if (!is_api_call(call, FLAGS))
        return;
    const char *flag = "flag";

    for (size_t i = 0; i < call->template_arguments.count; i++)
        flag = internf("%s %s", flag, syntax_summary(call->template_arguments.items[i]));
    for (size_t i = 0; i < call->arguments.count; i++)
        flag = internf("%s %s", flag, syntax_summary(call->arguments.items[i]));
    walk->state.flags = is_api_call(call, "SetFlag set_flag")
                            ? sum_add(walk->state.flags, atom_named(atoms, flag))
                            : sum_subtract(walk->state.flags, atom_named(atoms, flag));
}

/* A queue may hold one tensor at a time, so that the next DeQue is known to give it. */
static const struct value *walk_queue(struct walk *walk, const struct syntax *call, int cell,
                                      const struct value *const *values)
{
    const struct value *held = cell_at(walk, cell)->value->items[0];
    size_t given = call->arguments.count;

    if (is_api_call(call, "AllocTensor") && !given)
        return value_storage(walk, (struct storage){cell_at(walk, cell)->symbol, .is_slot = true},
                             element_of(call), 0);
    if (is_api_call(call, "EnQue") && given == 1 && !held && values[0]->kind == VALUE_VIEW) {
        cell_write(walk, cell, value_new(walk, (struct value){VALUE_QUEUE, .items = {values[0]}}));
        return value_other();
    }
    if (is_api_call(call, "DeQue") && !given && held && sum_is(held->sum, 0)) {
        cell_write(walk, cell, value_new(walk, (struct value){.kind = VALUE_QUEUE}));
        return view_as(walk, held, element_of(call), 0);
    }
    return is_api_call(call, "FreeTensor") ? value_other() : walk_fail(walk);
}

static const struct value *walk_method(struct walk *walk, const struct syntax *call,
                                       const struct value *const *values)
{
    int cell = cell_of(walk, call->receiver);
    size_t given = call->arguments.count;

    if (is_api_call(call, "SetGlobalBuffer") && given && values[0]->kind == VALUE_VIEW) {
        cell_write(walk, cell, view_as(walk, values[0], values[0]->element, 0));
        return value_other();
    }
    const struct value *object = walk_expression(walk, call->receiver);

    if (object->kind == VALUE_QUEUE)
        return cell < 0 ? walk_fail(walk) : walk_queue(walk, call, cell, values);
    if (is_api_call(call, HARMLESS))
        return value_other();
    if (object->kind != VALUE_VIEW)
        return walk_fail(walk);
    if (is_api_call(call, "GetValue SetValue") && given) {
        walk_element(walk, call, view_moved(walk, object, value_sum(values[0])), given > 1);
        return value_other();
    }
    if (is_api_call(call, "Get ReinterpretCast"))
        return view_as(walk, object, element_of(call), 0);
    if (is_api_call(call, "GetWithOffset") && given == 2)
        return view_moved(walk, view_as(walk, object, element_of(call), 0),
                          sum_divide(value_sum(values[1]), size_of(walk, element_of(call))));
    if (is_api_call(call, "GetPhyAddr") && !given && object->storage->is_global)
        return view_as(walk, object, object->element, 1);
    return walk_fail(walk);
}

static const struct value *walk_block_call(struct walk *walk, const struct syntax *call)
{
    struct outline *outline = walk->outline;

    /* ASSERT(GetBlockNum() != 0) holds for any launch. */
    bool is_asserted =
        is_api_call(call, "GetBlockNum") && idiom_is_check(syntax_enclosing(call, SYNTAX_CALL)) &&
        call->parent->kind == SYNTAX_BINARY && name_is_in(call->parent->name, "!= >") &&
        syntax_is(call->parent->right, SYNTAX_LITERAL, "0");

    if (!is_asserted && !g_ptr_array_find(outline->block_calls, call, NULL))
        g_ptr_array_add(outline->block_calls, (void *)call);
    if (outline->is_one_block)
        return value_number(walk, sum_number(is_api_call(call, "GetBlockNum")));
    return value_number(walk, is_api_call(call, "GetBlockIdx")
                                  ? sum_atom(outline->block_index)
                                  : atom_named(&outline->atoms, "blocks"));
}

static const struct value *walk_arithmetic(struct walk *walk, const struct syntax *call,
                                           const struct value *const *values)
{
    size_t given = call->arguments.count;
    struct sum left = given ? value_sum(values[0]) : SUM_LOST;
    struct sum right = given > 1 ? value_sum(values[1]) : sum_number(0);

    if (given && values[0]->kind == VALUE_VIEW)
        return walk_fail(walk);
    if (left.is_lost || right.is_lost)
        return value_other();
    return value_number(walk, atom_operation(&walk->outline->atoms, call->name, left, right));
}

static const struct value *walk_init_buffer(struct walk *walk, const struct syntax *call)
{
    /* Its size may ask for the number of blocks. */
    for (size_t i = 1; i < call->arguments.count; i++)
        walk_expression(walk, call->arguments.items[i]);
    /* A buffer that is set up in a loop has another address in each turn. */
    return walk->visit ? walk_fail(walk) : value_other();
}

const struct value *walk_api_call(struct walk *walk, const struct syntax *call)
{
    const struct value *values[MAX_ARGUMENTS];
    struct sum count;

    if (!call->name || call->arguments.count > MAX_ARGUMENTS)
        return walk_fail(walk);
    if (is_api_call(call, "InitBuffer"))
        return walk_init_buffer(walk, call);
    if (is_api_call(call, "REGISTER_TILING_DEFAULT"))
        return value_other();
    if (is_api_call(call, "KERNEL_TASK_TYPE_DEFAULT"))
        return syntax_is(syntax_argument(call, 0), SYNTAX_NAME, "KERNEL_TYPE_AIV_ONLY")
                   ? value_other()
                   : walk_fail(walk);
    if (g_str_has_suffix(call->name, "Params") && !call->receiver)
        return walk_list(walk, call);
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        values[i] = i < call->arguments.count ? walk_expression(walk, call->arguments.items[i])
                                              : value_other();
    if (call->receiver)
        return walk_method(walk, call, values);
    if (is_api_call(call, "GetBlockIdx GetBlockNum"))
        return walk_block_call(walk, call);
    if (is_api_call(call, ARITHMETIC))
        return walk_arithmetic(walk, call, values);
    if (is_api_call(call, "DataCopy DataCopyPad"))
        walk_copy(walk, call, values);
    else if (is_api_call(call, FLAGS " " BARRIERS))
        walk_wait(walk, call);
    else if (vector_count(call, values, &count))
        walk_vector_call(walk, call, values, count);
    else if (!is_api_call(call, HARMLESS) && !g_str_has_prefix(call->name, "DTYPE_"))
        walk_fail(walk);
    return value_other();
}
