/* What each call of the framework does to the pipes. One that is not known, and could reach memory,
 * is taken to write all of it on every pipe. */
#include "rewrites/order/builder.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/syncs.h"
#include "checkers/facts/values.h"
#include "rewrites/support/inputs.h"

#include <string.h>

/* Vector calls that write their first tensor and read the others. */
static const char plain_vector_calls[] =
    "Abs Add AddRelu AddReluCast Adds And Arange ArithProgression BlockReduceMax BlockReduceMin "
    "BlockReduceSum Brcb Cast Compare CompareScalar Compares Copy CreateVecIndex Div Duplicate Exp "
    "Gather Gatherb LeakyRelu Ln Max Maxs Min Mins Mul MulCast Muls Not Or PairReduceSum "
    "Reciprocal Relu RepeatReduceSum Rsqrt Select ShiftLeft ShiftRight Sort32 Sqrt Sub SubRelu "
    "SubReluCast WholeReduceMax WholeReduceMin WholeReduceSum";
/* Those that read the first one, too. */
static const char accumulating_calls[] = "Axpy FusedMulAdd FusedMulAddRelu MulAddDst MulAddRelu";
/* Those that may write any of theirs. */
static const char vector_routines[] =
    LIBRARY_ROUTINES " Ceil Concat Extract GatherMask ReduceMax ReduceMin ReduceSum Sort Sum "
                     "Transpose";
/* Those that get their operands in lists. */
static const char listing_calls[] = "MrgSort TransDataTo5HD";

/* They depend on the pipes, though they are given no memory. */
static const char observers[] =
    CORE_WAITS " " CORE_SIGNALS " GetAccVal GetMrgSortResult GetReduceMaxMinCount "
               "GetReduceRepeatMaxMinSpr GetReduceRepeatSumSpr GetSystemCycle InitSocState "
               "ffts_cross_core_sync get_acc_val get_max_min_cnt get_rsvd_cnt";
/* They are given memory, and leave it alone. */
static const char bystanders[] =
    "ASCENDC_ASSERT ASSERT DataCachePreload DumpTensor GET_TILING_DATA GET_TILING_DATA_MEMBER "
    "GET_TILING_DATA_WITH_STRUCT GetUserWorkspace ListTensorDesc OOMCheckAddrRange PRINTF "
    "SetSysWorkspace SetSysWorkspaceForce printf";

void add_opaque(struct builder *builder, const struct syntax *at)
{
    for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        builder_add(builder, (struct act){ACT_ACCESS, at, NULL, SPACE_ANY, pipe, .is_write = true});
}

static enum space space_of(const struct syntax *view, const struct memories *memories)
{
    struct type type = syntax_type(view);

    if (type.kind == TYPE_LOCAL_TENSOR)
        return SPACE_UB;
    if (type.kind == TYPE_GLOBAL_TENSOR || type.is_gm)
        return SPACE_GM;
    if (memories->is_vague)
        return SPACE_ANY;
    return memory_is_global(memories->roots[0]) ? SPACE_GM : SPACE_UB;
}

/* Two arguments that are one tensor are one memory. */
static const struct symbol *unaliased(struct builder *builder, const struct symbol *root)
{
    if (!memory_is_global(root))
        return root;
    if (!g_hash_table_contains(builder->twins, root))
        g_hash_table_insert(builder->twins, (void *)root, (void *)argument_twin(root));
    return g_hash_table_lookup(builder->twins, root);
}

static void add_access(struct builder *builder, const struct syntax *at, const struct syntax *view,
                       enum pipe pipe, bool is_write)
{
    struct memories memories = memories_of(view, builder->frame);
    struct act act = {ACT_ACCESS, at, NULL, space_of(view, &memories), pipe, .is_write = is_write};

    if (pipe == PIPE_VECTOR)
        act.space = SPACE_UB;
    for (size_t i = 0; i < (memories.is_vague ? 1 : memories.count); i++) {
        act.memory = memories.is_vague ? NULL : unaliased(builder, memories.roots[i]);
        builder_add(builder, act);
    }
}

static bool holds_memory(const struct builder *builder, const struct syntax *value)
{
    struct type type = syntax_type(value);

    if ((type.kind >= TYPE_GLOBAL_TENSOR && type.kind <= TYPE_PIPE) || type.is_pointer)
        return true;
    return type.kind != TYPE_INTEGER && type.kind != TYPE_FLOAT &&
           memories_of(value, builder->frame).count;
}

static bool is_given_memory(const struct builder *builder, const struct syntax *call)
{
    for (size_t i = 0; i < call->arguments.count; i++)
        if (holds_memory(builder, call->arguments.items[i]))
            return true;
    return false;
}

static void add_copy(struct builder *builder, const struct syntax *call)
{
    const struct syntax *to = syntax_argument(call, 0), *from = syntax_argument(call, 1);
    struct memories written = memories_of(to, builder->frame);
    struct memories read = memories_of(from, builder->frame);
    enum space target = space_of(to, &written), source = space_of(from, &read);
    enum pipe pipe = source == SPACE_GM ? PIPE_LOAD : target == SPACE_GM ? PIPE_STORE : PIPE_VECTOR;

    if (target == SPACE_ANY || source == SPACE_ANY) {
        add_opaque(builder, call);
        return;
    }
    add_access(builder, call, from, pipe, false);
    add_access(builder, call, to, pipe, true);
}

/* The count comes last, so a value of unknown type before it may be a tensor. */
static bool is_operand(const struct builder *builder, const struct syntax *call, size_t index)
{
    const struct syntax *value = call->arguments.items[index];

    return index == 0 || holds_memory(builder, value) ||
           (index <= 2 && index + 1 < call->arguments.count &&
            syntax_type(value).kind == TYPE_UNKNOWN && syntax_base_symbol(value));
}

static void add_vector_call(struct builder *builder, const struct syntax *call)
{
    bool is_routine = name_is_in(call->name, vector_routines);

    for (size_t i = !name_is_in(call->name, accumulating_calls); i < call->arguments.count; i++)
        if (is_operand(builder, call, i))
            add_access(builder, call, call->arguments.items[i], PIPE_VECTOR, is_routine);
    add_access(builder, call, syntax_argument(call, 0), PIPE_VECTOR, true);
}

/* A template's parameter stands for what this call of it was given. */
static const struct syntax *instantiated(const struct syntax *value, const struct call_frame *frame)
{
    for (; value && value->symbol && frame && frame->call; frame = frame->caller) {
        struct syntax_list parameters = frame->function->template_arguments;
        size_t index = 0;

        while (index < parameters.count && parameters.items[index]->symbol != value->symbol)
            index++;
        if (parameters.count != frame->call->template_arguments.count || index == parameters.count)
            break;
        value = frame->call->template_arguments.items[index];
    }
    return value;
}

static void add_flag(struct builder *builder, const struct syntax *call)
{
    struct act act = {is_api_call(call, "SetFlag set_flag") ? ACT_SET : ACT_WAIT, .at = call};
    const struct syntax *event =
        call->template_arguments.count
            ? instantiated(call->template_arguments.items[0], builder->frame)
            : NULL;
    bool is_known;

    if (event) {
        is_known = event_pipes(event->name, &act.pipe, &act.to);
    } else {
        is_known = call->arguments.count == 3 &&
                   pipe_named(call->arguments.items[0]->name, &act.pipe) &&
                   pipe_named(call->arguments.items[1]->name, &act.to);
    }
    if (is_known && act.pipe != PIPE_COUNT && act.to != PIPE_COUNT)
        builder_add(builder, act);
    else
        builder->graph->is_partial = true;
}

static void add_queue_call(struct builder *builder, const struct syntax *call)
{
    struct memories queues = memories_of(call->receiver, builder->frame);
    enum act_kind kind = is_api_call(call, "EnQue")         ? ACT_ENQUE
                         : is_api_call(call, "DeQue")       ? ACT_DEQUE
                         : is_api_call(call, "AllocTensor") ? ACT_ALLOC
                                                            : ACT_FREE;
    struct act acts[MAX_MEMORIES];

    /* With positions of its own, a call orders other pipes than its queue does. */
    bool has_positions = call->template_arguments.count > 1;

    builder->graph->is_partial |= has_positions;
    builder->has_failed |= queues.is_vague;
    for (size_t i = 0; i < queues.count; i++) {
        enum pipe producer = PIPE_COUNT, consumer = PIPE_COUNT;
        bool is_forward = kind == ACT_ENQUE || kind == ACT_DEQUE;

        if (!has_positions)
            queue_pipes(queues.roots[i], &producer, &consumer);
        acts[i] = (struct act){kind,
                               call,
                               queues.roots[i],
                               SPACE_UB,
                               .pipe = is_forward ? producer : consumer,
                               .to = is_forward ? consumer : producer};
    }
    builder_add_choice(builder, acts, queues.count);
}

static void add_method_call(struct builder *builder, const struct syntax *call)
{
    enum type_kind receiver = syntax_type(call->receiver).kind;

    if (is_api_call(call, "AllocTensor EnQue DeQue FreeTensor")) {
        add_queue_call(builder, call);
    } else if (is_api_call(call, "GetValue SetValue")) {
        add_access(builder, call, call->receiver, PIPE_SCALAR, is_api_call(call, "SetValue"));
    } else if (is_api_call(call, "InitBuffer")) {
        struct memories buffer = memories_of(syntax_argument(call, 0), builder->frame);

        builder_add(builder, (struct act){ACT_RESERVE, call,
                                          .memory = buffer.count == 1 ? buffer.roots[0] : NULL});
    } else if (receiver == TYPE_PIPE && is_api_call(call, "Reset Destroy")) {
        add_opaque(builder, call);
        builder_add(builder, (struct act){.kind = ACT_NEW_PIPE, .at = call});
    } else if ((receiver < TYPE_GLOBAL_TENSOR || receiver > TYPE_PIPE) &&
               g_ascii_strncasecmp(call->name, "get", 3) != 0 &&
               !is_api_call(call, "FetchEventID ReinterpretCast SetGlobalBuffer SetSize")) {
        add_opaque(builder, call);
    }
}

static void add_barrier(struct builder *builder, const struct syntax *call)
{
    struct act act = {.kind = ACT_BARRIER, .at = call, .pipe = PIPE_COUNT};

    if (is_api_call(call, "SyncAll") || barrier_pipe(call, &act.pipe))
        builder_add(builder, act);
}

void add_framework_call(struct builder *builder, const struct syntax *call)
{
    const char *name = call->name;
    struct element_access access;

    if (name_is_in(name, "SetFlag WaitFlag set_flag wait_flag"))
        add_flag(builder, call);
    else if (call->receiver)
        add_method_call(builder, call);
    else if (name_is_in(name, "PipeBarrier pipe_barrier") ||
             (name_is_in(name, "SyncAll") && !call->arguments.count))
        add_barrier(builder, call);
    else if (element_access_of(call, &access))
        add_access(builder, call, access.tensor, PIPE_SCALAR, access.is_write);
    else if (name_is_in(name, "DataCopy DataCopyPad"))
        add_copy(builder, call);
    else if (name_is_in(name, "DataCacheCleanAndInvalid"))
        add_access(builder, call, syntax_argument(call, 0), PIPE_SCALAR, true);
    else if (name_is_in(name,
                        ATOMIC_MODES " " ATOMIC_ENDS)) /* in order with the stores around it */
        builder_add(builder, (struct act){ACT_ACCESS, call, NULL, SPACE_GM, .pipe = PIPE_STORE});
    else if (name_is_in(name, listing_calls))
        add_access(builder, call, NULL, PIPE_VECTOR, true);
    else if ((name_is_in(name, plain_vector_calls) || name_is_in(name, accumulating_calls) ||
              name_is_in(name, vector_routines)) &&
             (call->arguments.count > 2 || is_given_memory(builder, call)))
        add_vector_call(builder, call);
    else if (call->symbol || name_is_in(name, observers) ||
             (!name_is_in(name, bystanders) && is_given_memory(builder, call)))
        add_opaque(builder, call);
}

static bool points_into_ub(const struct syntax *pointer)
{
    const struct symbol *base = syntax_base_symbol(pointer);

    return base && base->type.is_pointer &&
           strstr(syntax_text(base->kind == SYMBOL_PARAMETER ? base->declaration
                                                             : base->declaration->parent),
                  "__ubuf__");
}

void add_operator(struct builder *builder, const struct syntax *node)
{
    struct type type = syntax_type(node->left);

    if (node->kind == SYNTAX_BINARY) {
        if (type.kind == TYPE_LOCAL_TENSOR && !type.is_pointer && !type.is_array)
            add_opaque(builder, syntax_statement(node));
        return;
    }
    if ((node->kind != SYNTAX_INDEX && !syntax_is(node, SYNTAX_UNARY, "*")) || type.is_array ||
        (type.kind >= TYPE_GLOBAL_TENSOR && type.kind <= TYPE_CLASS) ||
        syntax_is(node->parent, SYNTAX_UNARY, "&"))
        return;
    if (type.is_gm || points_into_ub(node->left) || memories_of(node->left, builder->frame).count)
        add_access(builder, node, node->left, PIPE_SCALAR,
                   is_assigned_to(node) || name_is_in(node->parent->name, "++ --"));
}
