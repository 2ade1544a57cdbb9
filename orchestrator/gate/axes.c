#include "orchestrator/gate/axes.h"

#include <math.h>

/* Smaller integer arguments are more often modes and dimension numbers than sizes. */
enum { SMALLEST_SIZE_ATTRIBUTE = 16, NO_AXIS = -1 };

enum slot_kind { SLOT_DIMENSION, SLOT_INTEGER, SLOT_RANGE_END, SLOT_OUTPUT };

/* One number in a case. It is ceil(size * times / over) + plus, for the size of its axis. */
struct slot {
    enum slot_kind kind;
    guint input, tensor, index; /* `input` also numbers outputs */
    guint from_end;             /* of its shape or list */
    bool in_main;
    int64_t value;

    int axis;
    bool leads; /* it is the axis itself */
    int64_t times, over, plus;
};

bool names_a_row(const char *name)
{
    return g_regex_match_simple("weight|gamma|beta|bias", name, G_REGEX_CASELESS, 0);
}

const struct tensor *case_main_tensor(const struct case_spec *spec)
{
    const struct tensor *main = NULL;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            if (!main || shape_elements(tensor->shape) > shape_elements(main->shape))
                main = tensor;
    return main;
}

bool case_states_shapes(const struct case_spec *spec)
{
    EACH (const struct case_output, output, spec->outputs)
        if (output->has_shape)
            return true;
    return false;
}

static void add_slots(GArray **slots, struct slot slot, const GArray *numbers)
{
    for (slot.index = 0; slot.index < LENGTH(numbers); slot.index++) {
        slot.from_end = numbers->len - 1 - slot.index;
        slot.value = *AT(numbers, int64_t, slot.index);
        APPEND(slots, &slot);
    }
}

/* In the order of the case, so that two cases of one form have their slots in step. */
static GArray *read_slots(const struct case_spec *spec)
{
    GArray *slots = g_array_new(FALSE, TRUE, sizeof(struct slot));
    const struct tensor *main = case_main_tensor(spec);

    for (guint i = 0; i < LENGTH(spec->inputs); i++) {
        const struct case_input *input = AT(spec->inputs, struct case_input, i);
        const struct value *value = &input->value;
        struct slot slot = {.input = i, .axis = NO_AXIS};

        for (slot.tensor = 0; slot.tensor < LENGTH(value->tensors); slot.tensor++) {
            const struct tensor *tensor = AT(value->tensors, struct tensor, slot.tensor);

            slot.in_main = tensor == main;
            add_slots(&slots, slot, tensor->shape);
        }
        slot = (struct slot){SLOT_INTEGER, .input = i, .axis = NO_AXIS};
        if (value->kind == VALUE_INT || value->kind == VALUE_INT_LIST)
            add_slots(&slots, slot, value->integers);
        if (input->has_range && value->tensors && fabs(input->high) < 0x1p53 &&
            !dtype_is_float(AT(value->tensors, struct tensor, 0)->dtype)) {
            slot.kind = SLOT_RANGE_END;
            slot.value = (int64_t)input->high;
            APPEND(&slots, &slot);
        }
    }
    for (guint i = 0; i < LENGTH(spec->outputs); i++) {
        const GArray *tensors = AT(spec->outputs, struct case_output, i)->tensors;
        struct slot slot = {SLOT_OUTPUT, .input = i, .axis = NO_AXIS};

        for (slot.tensor = 0; slot.tensor < LENGTH(tensors); slot.tensor++)
            add_slots(&slots, slot, AT(tensors, struct tensor, slot.tensor)->shape);
    }
    return slots;
}

static bool same_form(const GArray *a, const GArray *b)
{
    for (guint i = 0; a->len == b->len && i < a->len; i++) {
        const struct slot *x = AT(a, struct slot, i), *y = AT(b, struct slot, i);

        if (x->kind != y->kind || x->input != y->input || x->tensor != y->tensor)
            return false;
    }
    return a->len == b->len;
}

static int64_t follow(const struct slot *slot, int64_t size)
{
    return (size * slot->times + slot->over - 1) / slot->over + slot->plus;
}

/* The slots of the parent, first, and of each case of its form. */
struct family {
    GPtrArray *members;
    bool one_shape; /* every tensor of the parent has the same shape */
    enum ties ties;
};

static int64_t value_in(const struct family *family, guint member, guint slot)
{
    return AT((GArray *)family->members->pdata[member], struct slot, slot)->value;
}

static bool slot_varies(const struct family *family, guint slot)
{
    for (guint member = 1; member < family->members->len; member++)
        if (value_in(family, member, slot) != value_in(family, 0, slot))
            return true;
    return false;
}

/* Ties slot `index` to `leader` by `tie`'s formula, if it holds in the first `members` cases. */
static bool try_tie(const struct family *family, guint members, guint index, guint leader,
                    struct slot tie)
{
    GArray *slots = family->members->pdata[0];
    struct slot *slot = AT(slots, struct slot, index);

    for (guint member = 0; member < members; member++)
        if (tie.times < 1 || tie.over < 1 ||
            follow(&tie, value_in(family, member, leader)) != value_in(family, member, index))
            return false;
    slot->axis = AT(slots, struct slot, leader)->axis;
    slot->times = tie.times;
    slot->over = tie.over;
    slot->plus = tie.plus;
    return true;
}

enum tie_kind { TIE_EQUAL, TIE_DERIVED, TIE_EQUAL_HERE, TIE_KIND_COUNT };

static bool try_leader(const struct family *family, enum tie_kind kind, guint index, guint leader)
{
    const struct slot *slot = AT((GArray *)family->members->pdata[0], struct slot, index);
    int64_t size = value_in(family, 0, leader), value = slot->value;
    guint all = family->members->len;
    guint place = AT((GArray *)family->members->pdata[0], struct slot, leader)->from_end;
    struct slot equal = {.times = 1, .over = 1, .plus = slot->kind == SLOT_RANGE_END ? -1 : 0};

    if (kind == TIE_EQUAL)
        return !(slot->in_main && family->one_shape) && try_tie(family, all, index, leader, equal);
    if (slot->in_main || value < 1 || size < 1)
        return false;
    if (kind == TIE_EQUAL_HERE)
        return value > 1 && try_tie(family, 1, index, leader, equal);
    if ((slot->kind != SLOT_DIMENSION && slot->kind != SLOT_OUTPUT) || value == 1)
        return false;
    if (family->ties != TIES_KEPT && slot->kind == SLOT_DIMENSION && !slot_varies(family, index))
        return false;
    /* Packed bits and blocks come in powers of two, whose last block may be partly filled. So many
     * sizes fit that by chance that the two must also stand at the same place. */
    for (int64_t over = 2; over <= size && slot->from_end == place; over *= 2)
        if (try_tie(family, all, index, leader, (struct slot){.times = 1, .over = over}))
            return true;
    return (size % value == 0 &&
            try_tie(family, all, index, leader, (struct slot){.times = 1, .over = size / value})) ||
           try_tie(family, all, index, leader, (struct slot){.times = value / size, .over = 1}) ||
           try_tie(family, all, index, leader, (struct slot){.times = 1, .over = 1, .plus = 1});
}

static bool tensor_follows(const GArray *slots, const struct slot *of, int axis)
{
    EACH (const struct slot, slot, slots)
        if (slot->axis == axis && slot->kind == of->kind && slot->input == of->input &&
            slot->tensor == of->tensor)
            return true;
    return false;
}

static bool may_follow(const struct family *family, guint index, const struct slot *leader)
{
    const GArray *slots = family->members->pdata[0];

    return leader->leads && leader->kind == SLOT_DIMENSION &&
           (family->ties == TIES_KEPT ||
            !tensor_follows(slots, AT(slots, struct slot, index), leader->axis));
}

/* The surest kind of tie wins, and within it a leader at the same place in its shape. */
static bool find_leader(const struct family *family, guint index)
{
    const GArray *slots = family->members->pdata[0];
    guint place = AT(slots, struct slot, index)->from_end;

    for (int kind = 0; kind < TIE_KIND_COUNT; kind++)
        for (int turn = 0; turn < 2; turn++)
            for (guint i = 0; i < slots->len; i++) {
                const struct slot *leader = AT(slots, struct slot, i);
                bool same_place = turn == (family->ties == TIES_CROSSED);

                if (may_follow(family, index, leader) &&
                    (leader->from_end == place) == same_place &&
                    try_leader(family, (enum tie_kind)kind, index, i))
                    return true;
            }
    return false;
}

/* Whether in each case it is 1, or the size of one and the same axis. */
static bool is_broadcast(const struct family *family, guint index)
{
    const GArray *slots = family->members->pdata[0];

    for (guint leader = 0; leader < slots->len; leader++) {
        bool fits = AT(slots, struct slot, leader)->leads;

        for (guint member = 0; fits && member < family->members->len; member++)
            fits = value_in(family, member, index) == 1 ||
                   value_in(family, member, index) == value_in(family, member, leader);
        if (fits)
            return true;
    }
    return false;
}

static bool can_lead(const struct family *family, guint index)
{
    const struct slot *slot = AT((GArray *)family->members->pdata[0], struct slot, index);
    bool varies = slot_varies(family, index);

    if (slot->kind == SLOT_DIMENSION) /* a dimension of 1 is usually there to broadcast */
        return slot->value > 1 || (slot->in_main ? varies || family->one_shape
                                                 : varies && !is_broadcast(family, index));
    return slot->kind == SLOT_INTEGER && varies && slot->value >= SMALLEST_SIZE_ATTRIBUTE;
}

static void place_slot(struct axes *axes, const struct family *family, guint index)
{
    struct slot *slot = AT(axes->slots, struct slot, index);
    struct axis axis = {slot->kind == SLOT_INTEGER ? AXIS_ATTRIBUTE : AXIS_OTHER, slot->value};

    if (find_leader(family, index) || !can_lead(family, index))
        return;
    if (slot->in_main)
        axis.role = slot->from_end == 0 ? AXIS_INNER : AXIS_OUTER;
    slot->axis = (int)LENGTH(axes->axes);
    slot->leads = true;
    slot->times = slot->over = 1;
    APPEND(&axes->axes, &axis);
}

static bool has_one_shape(const struct case_spec *spec)
{
    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            if (!shape_equal(tensor->shape, case_main_tensor(spec)->shape))
                return false;
    return !case_states_shapes(spec); /* a square output may be a transpose */
}

/* An output whose size repeats no input's, like a convolution's, may depend on any of them. Then
 * only the axes that some output is seen to follow can vary. */
static void keep_outputs_true(struct axes *axes)
{
    g_autofree int *kept = g_new0(int, LENGTH(axes->axes) + 1); /* the new number, from 1 */
    g_autoptr(GArray) old = NULL;
    bool are_explained = true;

    EACH (const struct slot, slot, axes->slots)
        if (slot->kind == SLOT_OUTPUT && slot->value > 1)
            are_explained &= slot->axis != NO_AXIS && slot->times == slot->over && !slot->plus;
    if (are_explained)
        return;
    old = g_steal_pointer(&axes->axes);
    EACH (const struct slot, slot, axes->slots)
        if (slot->kind == SLOT_OUTPUT && slot->axis != NO_AXIS && !kept[slot->axis]) {
            APPEND(&axes->axes, AT(old, struct axis, slot->axis));
            kept[slot->axis] = (int)axes->axes->len;
        }
    EACH (struct slot, slot, axes->slots)
        if (slot->axis != NO_AXIS)
            slot->axis = kept[slot->axis] - 1;
}

void axes_find(struct axes *axes, const struct case_spec *parent, const GArray *peers)
{
    axes_find_with(axes, parent, peers, TIES_KEPT);
}

void axes_find_with(struct axes *axes, const struct case_spec *parent, const GArray *peers,
                    enum ties ties)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct family family = {members, has_one_shape(parent), ties};

    *axes = (struct axes){.parent = parent, .slots = read_slots(parent)};
    g_ptr_array_add(members, g_array_ref(axes->slots));
    EACH (const struct case_spec, peer, peers) {
        g_autoptr(GArray) slots = read_slots(peer);

        if (same_form(axes->slots, slots))
            g_ptr_array_add(members, g_steal_pointer(&slots));
    }
    /* The main tensor leads, from its last dimension; then other dimensions; then the rest. */
    for (guint i = axes->slots->len; i-- > 0;)
        if (AT(axes->slots, struct slot, i)->in_main)
            place_slot(axes, &family, i);
    for (int dimensions = 1; dimensions >= 0; dimensions--)
        for (guint i = 0; i < axes->slots->len; i++) {
            const struct slot *slot = AT(axes->slots, struct slot, i);

            if (!slot->in_main && (slot->kind == SLOT_DIMENSION) == dimensions)
                place_slot(axes, &family, i);
        }
    keep_outputs_true(axes);
}

void axes_clear(struct axes *axes)
{
    g_clear_pointer(&axes->axes, g_array_unref);
    g_clear_pointer(&axes->slots, g_array_unref);
}

struct axis *axes_role(const struct axes *axes, enum axis_role role)
{
    EACH (struct axis, axis, axes->axes)
        if (axis->role == role)
            return axis;
    return NULL;
}

void axes_apply(const struct axes *axes, struct case_spec *spec)
{
    record_copy(&case_spec_type, spec, axes->parent);
    EACH (const struct slot, slot, axes->slots) {
        if (slot->axis == NO_AXIS)
            continue;
        int64_t value = follow(slot, AT(axes->axes, struct axis, slot->axis)->size);

        if (slot->kind == SLOT_OUTPUT) {
            const GArray *tensors = AT(spec->outputs, struct case_output, slot->input)->tensors;

            *AT(AT(tensors, struct tensor, slot->tensor)->shape, int64_t, slot->index) = value;
            continue;
        }
        struct case_input *input = AT(spec->inputs, struct case_input, slot->input);

        if (slot->kind == SLOT_DIMENSION) {
            const struct tensor *tensor = AT(input->value.tensors, struct tensor, slot->tensor);

            *AT(tensor->shape, int64_t, slot->index) = value;
        } else if (slot->kind == SLOT_INTEGER) {
            *AT(input->value.integers, int64_t, slot->index) = value;
        } else {
            input->high = (double)value;
            input->low = MIN(input->low, input->high);
        }
    }
    case_refresh(spec);
}

int64_t axes_elements(const struct axes *axes)
{
    double elements = 1;

    EACH (const struct slot, slot, axes->slots)
        if (slot->in_main && slot->axis != NO_AXIS)
            elements *= (double)AT(axes->axes, struct axis, slot->axis)->size;
    return (int64_t)MIN(elements, 0x1p62);
}

void axes_shrink(struct axes *axes, const struct axis *kept, int64_t elements)
{
    while (axes_elements(axes) > elements) {
        struct axis *largest = NULL;

        EACH (struct axis, axis, axes->axes)
            if (axis != kept && axis->role == AXIS_OUTER && axis->size > 1 &&
                (!largest || axis->size > largest->size))
                largest = axis;
        if (!largest && axes_role(axes, AXIS_INNER) != kept && !axes_role(axes, AXIS_ATTRIBUTE))
            largest = axes_role(axes, AXIS_INNER);
        if (!largest || largest->size == 1)
            return;
        largest->size = (largest->size + 1) / 2;
    }
}
