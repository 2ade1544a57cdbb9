/* Reads accesses to elements, and picks each one's route. */
#include "rewrites/vectorise/reader.h"

#include "rewrites/vectorise/cost.h"

enum { MAX_HOPS = 12 };

static struct transfer *transfer_add(struct reader *reader, struct element_access access,
                                     const struct frame *frame)
{
    unsigned varies = variation(reader, (struct expression){access.tensor, frame}) |
                      variation(reader, (struct expression){access.index, frame});
    struct transfer *transfer = KEEP(
        reader, struct transfer, access, frame, memory_of(&reader->kernel->memories, access.tensor),
        .is_in_rest = reader->is_in_rest, .axes = varies & ALONG_BOTH, .ranges = reader->ranges,
        .is_steady = !(varies & (READS_MUTABLE | READS_MEMORY | READS_CARRIED | HAS_EFFECT)),
        .type = number_type_of(reader->kernel->source, syntax_type(access.tensor)));

    g_ptr_array_add(reader->nest->transfers, transfer);
    return transfer;
}

/* A call of the library may do anything to the tensors that it is given. */
static bool note_library_call(struct reader *reader, const struct syntax *call)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const struct syntax *argument = call->arguments.items[i];
        struct type type = syntax_type(argument);
        bool is_global = type.kind == TYPE_GLOBAL_TENSOR || (type.is_gm && type.is_pointer);

        if (is_global || type.kind == TYPE_LOCAL_TENSOR)
            transfer_add(reader, (struct element_access){call, argument, NULL, is_global, true},
                         NULL)
                ->is_steady = false;
        else if (type.is_pointer || type.kind == TYPE_PARAMETER)
            return false;
    }
    return !name_is_in(call->name, "SetGlobalBuffer GetValue SetValue");
}

static bool note_within(struct reader *reader, struct expression code, int depth)
{
    if (depth > MOST_FRAMES)
        return false;
    EACH_NODE (node, code.node) {
        const struct variable *variable =
            depth ? NULL : variable_named(reader, part_of(code, node));
        struct element_access access;

        if (--*reader->steps_left < 0)
            return false;
        if (element_access_of(node, &access)) {
            struct transfer *transfer = transfer_add(reader, access, code.frame);

            transfer->is_steady &= depth == 0;
            transfer->access.is_write |=
                node->parent->kind == SYNTAX_UNARY && name_is_in(node->parent->name, "++ -- &");
        } else if (node->kind == SYNTAX_CALL) {
            const struct syntax *body = node->symbol ? node->symbol->declaration->body : NULL;

            if (node->symbol
                    ? !body || !note_within(reader, (struct expression){body, NULL}, depth + 1)
                    : !note_library_call(reader, node))
                return false;
        } else if (variable && variable->kind == VARIABLE_ALIAS) {
            if (!note_within(reader, variable->value, 0))
                return false;
        } else if (node->kind == SYNTAX_UNKNOWN ||
                   (depth && node->kind == SYNTAX_NAME && node->symbol &&
                    node->symbol->kind == SYMBOL_PARAMETER && node->symbol->type.is_array) ||
                   ((node->kind == SYNTAX_INDEX || syntax_is(node, SYNTAX_UNARY, "*")) &&
                    syntax_type(node->left).is_pointer && !syntax_type(node->left).is_gm &&
                    !is_constant_table(node->left))) {
            return false;
        }
    }
    return true;
}

bool note_scalar_work(struct reader *reader, struct expression code)
{
    return note_within(reader, code, 0);
}

bool note_called_work(struct reader *reader, const struct syntax *body)
{
    return note_within(reader, (struct expression){body, NULL}, 1);
}

bool is_same_access(struct expression a, struct expression b)
{
    struct element_access x;
    struct element_access y;

    return a.frame == b.frame && element_access_of(a.node, &x) && element_access_of(b.node, &y) &&
           syntax_equal(x.tensor, y.tensor) &&
           (x.index == y.index || syntax_equal(x.index, y.index));
}

/* Is the index a multiple of `factor` in the first lane of every tile? */
static bool is_multiple(const struct reader *reader, struct expression index, int64_t factor,
                        int hops)
{
    const struct syntax *node = syntax_uncast(index.node);

    if (!node || hops == 0)
        return false;
    const struct variable *variable = variable_named(reader, part_of(index, node));

    if (variable && variable->kind == VARIABLE_COUNTER && reader->loops[variable->depth - 1].axis) {
        const struct turning *loop = &reader->loops[variable->depth - 1];

        return !loop->axis->phase && !(loop->axis->is_flat && reader->nest->runs->len) &&
               is_multiple(reader, (struct expression){loop->counting.first, loop->frame}, factor,
                           hops - 1) &&
               loop->counting.first->symbol != variable->symbol;
    }
    if (variable && variable->kind != VARIABLE_COUNTER && !variable->is_mutable)
        return is_multiple(reader, variable->value, factor, hops - 1);
    if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "+ - *")) {
        bool left = is_multiple(reader, part_of(index, node->left), factor, hops - 1);
        bool right = is_multiple(reader, part_of(index, node->right), factor, hops - 1);

        if (node->name[0] == '*' ? left || right : left && right)
            return true;
    }
    return !(variation(reader, index) & ALONG_BOTH) && flow_is_multiple(node, factor);
}

static bool has_ranges(const struct transfer *transfer)
{
    return (transfer->axes & ALONG_OUTER && transfer->ranges.of[OUTER]) ||
           (transfer->axes & ALONG_INNER && transfer->ranges.of[INNER]);
}

static bool read_strides(struct reader *reader, struct transfer *transfer,
                         const struct frame *frame)
{
    struct expression tensor = {transfer->access.tensor, frame};
    struct expression index = {transfer->access.index, frame};

    if ((variation(reader, tensor) | variation(reader, index)) & (NOT_UNIFORM & ~ALONG_BOTH))
        return false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        struct stride moved;

        if (!stride_along(reader, index, axis, &transfer->strides[axis]) ||
            !stride_along(reader, tensor, axis, &moved) ||
            !stride_add(&transfer->strides[axis], &moved, 1))
            return false;
        if (transfer->strides[axis].times == 0)
            transfer->axes &= ~(1U << axis);
    }
    transfer->tensor = spell_as_operand(reader, tensor);
    transfer->index = index.node ? spell(reader, index) : "0";
    return transfer->axes && note_scalar_work(reader, tensor) && note_scalar_work(reader, index);
}

static enum route route_of(struct reader *reader, struct transfer *transfer,
                           const struct frame *frame)
{
    const struct element_access *access = &transfer->access;

    if (!read_strides(reader, transfer, frame))
        return ROUTE_SCALAR;
    bool is_dense = stride_is_one(row_stride(reader->nest, transfer));

    if (access->is_write && (!is_dense || has_ranges(transfer)))
        return ROUTE_SCALAR;
    /* A strided load also reads what lies between, which another core may be writing. */
    if (access->is_global)
        return transfer->memory & reader->kernel->scalar_only ||
                       (!is_dense && transfer->memory & reader->kernel->memories.written)
                   ? ROUTE_SCALAR
                   : ROUTE_GLOBAL;
    if (!starts_on_block(access->tensor) ||
        variation(reader, (struct expression){access->tensor, frame}) & ALONG_BOTH)
        return ROUTE_SCALAR;
    int64_t block =
        CHIP_BLOCK_BYTES /
        (is_float32(transfer->type) || transfer->type.dtypes == DTYPE_BIT(OPTIM_INT32) ? 4
         : is_real(transfer->type)                                                     ? 2
                                                                                       : 1);

    if (is_dense && transfer->axes != ALONG_BOTH &&
        (block < CHIP_BLOCK_BYTES || !reader->nest->layout.inner_depth) && !has_ranges(transfer) &&
        is_multiple(reader, (struct expression){access->index, frame}, block, MAX_HOPS))
        return ROUTE_VIEW;
    return access->is_write && !is_float32(transfer->type) ? ROUTE_SCALAR : ROUTE_LOCAL;
}

static struct transfer *read_transfer(struct reader *reader, struct expression node, bool is_write)
{
    struct element_access access;

    if (!element_access_of(node.node, &access))
        return NULL;
    access.is_write = is_write;
    struct transfer *transfer = transfer_add(reader, access, node.frame);

    transfer->is_one_to_one = is_write && is_one_to_one(reader, &access, node.frame);
    transfer->route = route_of(reader, transfer, node.frame);
    return transfer;
}

static bool may_read_pending_store(const struct reader *reader, const struct syntax *load)
{
    const struct memories *memories = &reader->kernel->memories;
    struct element_access read;
    struct element_access write;

    element_access_of(load, &read);
    for (size_t i = 0; reader->state && i < reader->state->count; i++)
        if (reader->state->pending[i].store.node &&
            element_access_of(reader->state->pending[i].store.node, &write) &&
            memory_of(memories, read.tensor) & memory_of(memories, write.tensor))
            return true;
    return false;
}

const struct formula *read_load(struct reader *reader, struct expression access)
{
    if (may_read_pending_store(reader, access.node))
        return NULL;
    for (guint i = 0; i < reader->loads->len; i++) {
        const struct formula *load = reader->loads->pdata[i];

        if (is_same_access(access,
                           (struct expression){load->transfer->access.node, load->transfer->frame}))
            return load;
    }
    struct transfer *transfer = reader->promises ? NULL : read_transfer(reader, access, false);

    if (!transfer || transfer->route == ROUTE_SCALAR ||
        !(is_real(transfer->type) || (is_byte(transfer->type) && transfer->route == ROUTE_VIEW)))
        return NULL;
    const struct formula *load =
        formula_keep(reader, (struct formula){OP_LOAD, transfer->axes, .transfer = transfer,
                                              .type = transfer->type});

    if (load)
        g_ptr_array_add(reader->loads, (void *)load);
    return load;
}

static const char *scalar_store(struct reader *reader, struct expression access,
                                const struct transfer *transfer)
{
    const char *value = STORED_VALUE;

    if (transfer->type.dtypes == DTYPE_BIT(OPTIM_BFLOAT16))
        value = internf("%sToBfloat16(%s)", reader->kernel->names.library, value);
    else if (transfer->type.dtypes & DTYPE_BIT(OPTIM_BFLOAT16))
        return NULL;
    else if (!is_float32(transfer->type))
        value = internf("static_cast<%s>(%s)", transfer->type.name, value);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        reader->lanes[axis] = lane_name(&reader->kernel->names, reader->nest, axis);
    const char *text =
        is_api_call(access.node, "SetValue")
            ? internf("%s.SetValue(%s, %s);",
                      spell_as_operand(reader, part_of(access, transfer->access.tensor)),
                      spell(reader, part_of(access, transfer->access.index)), value)
            : internf("%s = %s;", spell(reader, access), value);

    reader->lanes[OUTER] = reader->lanes[INNER] = NULL;
    return text;
}

bool act_store(struct reader *reader, struct expression access, const struct formula *formula,
               const struct syntax *statement)
{
    struct transfer *transfer = formula ? read_transfer(reader, access, true) : NULL;

    if (!transfer || !transfer->is_one_to_one || formula->carries ||
        !(is_real(transfer->type) || (is_position(transfer->type) && formula->op == OP_TILE)))
        return false;
    if (!is_real(transfer->type))
        transfer->route = ROUTE_SCALAR;
    /* The store rounds by itself. */
    if (formula->op == OP_ROUND && g_str_equal(formula->type.name, transfer->type.name))
        formula = formula->in[0];
    struct action store = {ACTION_STORE, .statement = statement,
                           .formula = formula_repeat(reader, formula, reader->open),
                           .transfer = transfer, .ranges = reader->ranges};

    transfer->axes = reader->open;
    if (transfer->route == ROUTE_SCALAR) {
        store.text = scalar_store(reader, access, transfer);
        store.cycles = scalar_cycles(reader->kernel, transfer->access.index);
    }
    reader_act(reader, store);
    return store.formula && (store.text || transfer->route != ROUTE_SCALAR);
}

bool read_move(struct reader *reader, struct expression access)
{
    const unsigned words = DTYPE_BIT(OPTIM_INT16) | DTYPE_BIT(OPTIM_UINT16) |
                           DTYPE_BIT(OPTIM_INT32) | DTYPE_BIT(OPTIM_UINT32);
    struct transfer *to = reader->open == ALONG_OUTER ? read_transfer(reader, access, true) : NULL;

    if (!to || !to->is_one_to_one || !to->type.dtypes || is_float32(to->type) ||
        to->type.dtypes & (DTYPE_BIT(OPTIM_BOOL) | DTYPE_BIT(OPTIM_FLOAT64)) ||
        (to->route != ROUTE_GLOBAL && to->route != ROUTE_VIEW))
        return false;
    struct expression value = part_of(access, stored_value(&to->access));
    struct formula moved = {OP_SCALAR, .type = to->type};

    if (!(variation(reader, value) & NOT_UNIFORM)) {
        moved.text = internf("static_cast<%s>(%s)", to->type.name, spell(reader, value));
        if (to->type.dtypes & ~words || !note_scalar_work(reader, value))
            return false;
    } else {
        const struct transfer *from = read_transfer(reader, value, false);

        if (!from || to->route != ROUTE_GLOBAL || !stride_is_one(&from->strides[OUTER]) ||
            (from->route != ROUTE_GLOBAL && from->route != ROUTE_VIEW) ||
            g_strcmp0(from->type.name, to->type.name) != 0)
            return false;
        moved = (struct formula){OP_LOAD, ALONG_OUTER, .transfer = from, .type = to->type};
    }
    reader_act(reader,
               (struct action){ACTION_MOVE, .formula = reader_keep(reader, &moved, sizeof moved),
                               .transfer = to});
    return true;
}
