#include "rewrites/vectorise/calls.h"

/* A formula of the present action. It is written once, and its tile is held for each of its uses.
 */
struct value_note {
    const struct formula *formula;
    int uses;
    struct place place; /* no text until it is written */
};

static struct value_note *note_of(const struct writer *writer, const struct formula *formula)
{
    EACH (struct value_note, note, writer->values)
        if (note->formula == formula)
            return note;
    return NULL;
}

static void count_uses(struct writer *writer, const struct formula *formula)
{
    struct value_note *note = formula ? note_of(writer, formula) : NULL;

    if (note) {
        note->uses++;
    } else if (formula) {
        APPEND(&writer->values, (&(struct value_note){formula, .uses = 1}));
        for (size_t i = 0; i < G_N_ELEMENTS(formula->in); i++)
            count_uses(writer, formula->in[i]);
    }
}

void values_expect(struct writer *writer, const struct formula *formula)
{
    g_clear_pointer(&writer->values, g_array_unref);
    count_uses(writer, formula);
}

static struct place compute(struct writer *writer, const struct formula *formula, unsigned axes,
                            const struct place *to);

bool is_plain_view(const struct formula *formula)
{
    return formula->op == OP_LOAD && formula->transfer->route == ROUTE_VIEW &&
           is_float32(formula->type);
}

struct place write_value(struct writer *writer, const struct formula *formula, unsigned axes)
{
    struct value_note *note = note_of(writer, formula);

    if (formula->op == OP_TILE)
        return variable_place(writer, formula->variable);
    if (is_plain_view(formula))
        return (struct place){element_text(writer, formula->transfer), -1, true};
    if (formula->op == OP_SCALAR)
        return compute(writer, formula, axes, NULL);
    if (!note->place.text) {
        note->place = compute(writer, formula, axes, NULL);
        *AT(writer->holders, int, note->place.tile) += note->uses - 1;
    }
    return note->place;
}

static void write_copy(struct writer *writer, struct place to, struct place from, unsigned axes)
{
    if (!g_str_equal(to.text, from.text))
        write_call(writer, "Adds(%s, %s, 0.0f, %s)", to.text, from.text, count_of(writer, axes));
    tile_drop(writer, from);
}

static struct place copied(struct writer *writer, struct place from, unsigned axes)
{
    struct place copy = tile_take(writer);

    write_copy(writer, copy, from, axes);
    return copy;
}

struct place write_temporary(struct writer *writer, const struct formula *formula, unsigned axes)
{
    struct place place = write_value(writer, formula, axes);

    return is_last_holder(writer, place) ? place : copied(writer, place, axes);
}

/* For calls that read whole repeats. */
static struct place write_tile(struct writer *writer, const struct formula *formula, unsigned axes)
{
    struct place place = write_value(writer, formula, axes);

    return place.is_view ? copied(writer, place, axes) : place;
}

void write_into(struct writer *writer, const struct formula *formula, unsigned axes,
                struct place to)
{
    /* A load pads its end, and the steps of the others may need what they overwrite. */
    bool is_direct = formula->op != OP_TILE && !is_plain_view(formula) && formula->op != OP_MASK &&
                     formula->op != OP_REDUCE &&
                     !(to.is_view && formula->op == OP_LOAD && is_float32(formula->type));

    if (is_direct)
        compute(writer, formula, axes, &to);
    else
        write_copy(writer, to, write_value(writer, formula, axes), axes);
}

void write_within(struct writer *writer, struct place to, struct place value, unsigned axes,
                  struct ranges ranges)
{
    const char *lanes[AXIS_COUNT] = {0};

    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (axes & 1U << axis)
            lanes[axis] =
                ranges.of[axis] ? ranges.of[axis] : internf("{0, %s}", writer->axes[axis]->count);
    if (axes == ALONG_BOTH)
        write_method(writer, PART_ASSIGN_BLOCK, "Assign(%s, %s, %s, %s)", to.text, value.text,
                     lanes[row_axis(writer->nest)], lanes[column_axis(writer->nest)]);
    else
        write_method(writer, PART_ASSIGN, "Assign(%s, %s, %s)", to.text, value.text,
                     lanes[line_axis(writer->nest, axes)]);
    tile_drop(writer, value);
}

static struct place result_place(struct writer *writer, const struct place *to)
{
    return to ? *to : tile_take(writer);
}

/* The operands are dropped first, so the result may take the tile of one of them. */
static struct place write_lanewise(struct writer *writer, const char *name, struct place a,
                                   struct place b, unsigned axes, const struct place *to)
{
    tile_drop(writer, a);
    tile_drop(writer, b);
    struct place result = result_place(writer, to);

    write_call(writer, "%s(%s, %s%s%s, %s)", name, result.text, a.text, b.text ? ", " : "",
               b.text ? b.text : "", count_of(writer, axes));
    return result;
}

static struct place scalar_place(const char *text)
{
    return (struct place){text, -1, false};
}

/* "to += a * b", if that is what the sum is. The product is rounded as before. */
static bool write_accumulation(struct writer *writer, const struct formula *sum,
                               const struct place *to)
{
    const struct formula *old = sum->in[0];
    const struct formula *product = sum->in[1];

    if (!to || sum->op != OP_ADD || product->op != OP_MULTIPLY ||
        note_of(writer, product)->uses > 1 || (old->op != OP_TILE && !is_plain_view(old)) ||
        !g_str_equal(write_value(writer, old, sum->axes).text, to->text))
        return false;
    for (int i = 0; i < 2; i++)
        if (product->in[i]->op == OP_TILE ? product->in[i]->variable == old->variable
                                          : product->in[i] == old)
            return false;
    bool is_swapped = !product->in[0]->axes;
    const struct formula *factor = product->in[!is_swapped];
    struct place a = write_value(writer, product->in[is_swapped], sum->axes);

    write_lanewise(writer, factor->axes ? "MulAddDst" : "Axpy", a,
                   factor->axes ? write_value(writer, factor, sum->axes)
                                : scalar_place(factor->text),
                   sum->axes, to);
    return true;
}

const char *operation_name(enum operation op)
{
    static const char *const names[] = {
        [OP_ADD] = "Add",    [OP_SUBTRACT] = "Sub", [OP_MULTIPLY] = "Mul",
        [OP_DIVIDE] = "Div", [OP_MAX] = "Max",      [OP_MIN] = "Min"};

    return names[op];
}

static struct place write_arithmetic(struct writer *writer, const struct formula *formula,
                                     const struct place *to)
{
    enum operation op = formula->op;
    unsigned axes = formula->axes;
    bool is_swapped = !formula->in[0]->axes && op != OP_DIVIDE;
    const struct formula *second = formula->in[!is_swapped];

    if (write_accumulation(writer, formula, to))
        return *to;
    struct place first = write_value(writer, formula->in[is_swapped], axes);

    if (second->axes || op == OP_DIVIDE)
        return write_lanewise(writer, operation_name(op), first, write_value(writer, second, axes),
                              axes, to);
    if (op != OP_SUBTRACT)
        return write_lanewise(writer, internf("%ss", operation_name(op)), first,
                              scalar_place(second->text), axes, to);
    if (is_swapped)
        first = write_lanewise(writer, "Muls", first, scalar_place("-1.0f"), axes, NULL);
    return write_lanewise(
        writer, "Adds", first,
        scalar_place(is_swapped ? second->text
                                : internf(second->is_compound ? "-(%s)" : "-%s", second->text)),
        axes, to);
}

static struct place write_select(struct writer *writer, const struct formula *formula,
                                 const struct place *to)
{
    const struct formula *const *in = formula->in;
    const char *library = writer->names->library;
    const char *mask = internf("%s.Mask()", writer->names->object);
    unsigned axes = formula->axes;
    const char *count = count_of(writer, axes);
    struct place yes = write_value(writer, in[2], axes);
    struct place no = in[3]->axes ? write_value(writer, in[3], axes) : scalar_place(in[3]->text);
    struct place a = write_tile(writer, in[0], axes);
    struct place b = in[1]->axes ? write_tile(writer, in[1], axes) : scalar_place(in[1]->text);

    writer->parts |= PART(PART_MASK) | (axes == ALONG_BOTH ? 0 : PART(PART_WHOLE));
    write_call(writer, "%s(%s, %s, %s, %sCMPMODE::%s, %s)",
               in[1]->axes ? "Compare" : "CompareScalar", mask, a.text, b.text, library,
               formula->text,
               axes == ALONG_BOTH ? count : internf("%s.Whole(%s)", writer->names->object, count));
    tile_drop(writer, a);
    tile_drop(writer, b);
    tile_drop(writer, yes);
    tile_drop(writer, no);
    struct place result = result_place(writer, to);

    write_call(writer, "Select(%s, %s, %s, %s, %sSELMODE::VSEL_TENSOR_%s_MODE, %s)", result.text,
               mask, yes.text, no.text, library, in[3]->axes ? "TENSOR" : "SCALAR", count);
    return result;
}

static struct place write_reduction(struct writer *writer, const struct formula *formula)
{
    static const char *const words[] = {
        [REDUCTION_SUM] = "Sum", [REDUCTION_MAX] = "Max", [REDUCTION_MIN] = "Min"};
    const char *word = words[formula->reduction];
    const char *inner = writer->axes[INNER]->count;

    if (!writer->nest->layout.is_upright) {
        struct place block = write_temporary(writer, formula->in[0], ALONG_BOTH);

        write_method(writer, PART_FOLD_SUM + formula->reduction - REDUCTION_SUM, "Fold%s(%s, %s)",
                     word, block.text, inner);
        return block;
    }
    struct place block = write_value(writer, formula->in[0], ALONG_BOTH);
    struct place result = tile_take(writer);

    write_call(writer, "WholeReduce%s(%s, %s, %s, %s, 1, 1, 8%s)", word, result.text, block.text,
               inner, writer->axes[OUTER]->count,
               formula->reduction == REDUCTION_SUM
                   ? ""
                   : internf(", %sReduceOrder::ORDER_ONLY_VALUE", writer->names->library));
    tile_drop(writer, block);
    return result;
}

static struct place write_repeat(struct writer *writer, const struct formula *formula,
                                 const struct place *to)
{
    const struct formula *line = formula->in[0];
    int rows = row_axis(writer->nest);
    bool is_column = line->axes == 1U << rows;
    struct place from = write_tile(writer, line, line->axes);
    struct place result = result_place(writer, to);

    write_method(writer, is_column ? PART_REPEAT_COLUMN : PART_REPEAT_ROW, "Repeat%s(%s, %s, %s)",
                 is_column ? "Column" : "Row", result.text, from.text, writer->axes[rows]->count);
    tile_drop(writer, from);
    return result;
}

/* A load of a mask or a 16-bit float, or a rounding to one. */
static struct place write_widened(struct writer *writer, const struct formula *formula,
                                  const struct place *to)
{
    bool is_view = formula->op == OP_LOAD && formula->transfer->route == ROUTE_VIEW;
    struct place wide = formula->op == OP_ROUND ? write_value(writer, formula->in[0], formula->axes)
                                                : scalar_place(NULL);
    struct place narrow = is_view ? scalar_place(NULL) : tile_take(writer);
    const char *text =
        is_view ? element_text(writer, formula->transfer) : tile_as(narrow, formula->type);

    if (is_byte(formula->type)) {
        const struct number_type half = {"half", DTYPE_BIT(OPTIM_FLOAT16)};

        narrow = tile_take(writer);
        write_conversion(writer, tile_as(narrow, half),
                         is_bool(formula->type) ? internf("%s.ReinterpretCast<uint8_t>()", text)
                                                : text,
                         half, true, formula->axes);
        text = tile_as(narrow, half);
    } else if (wide.text)
        write_conversion(writer, text, wide.text, formula->type, false, formula->axes);
    else if (!is_view)
        write_load(writer, formula->transfer, text);
    tile_drop(writer, wide);
    struct place result = result_place(writer, to);

    write_conversion(writer, result.text, text, formula->type, true, formula->axes);
    tile_drop(writer, narrow);
    return result;
}

static struct place compute(struct writer *writer, const struct formula *formula, unsigned axes,
                            const struct place *to)
{
    const struct formula *const *in = formula->in;
    struct place result;

    switch (formula->op) {
    case OP_SCALAR:
        return write_lanewise(writer, "Duplicate", scalar_place(formula->text), scalar_place(NULL),
                              axes, to);
    case OP_LOAD:
        if (!is_float32(formula->type))
            return write_widened(writer, formula, to);
        result = result_place(writer, to);
        write_load(writer, formula->transfer, result.text);
        return result;
    case OP_BY_LANE:
        result = result_place(writer, to);
        write_by_lane(writer, axes, formula->ranges,
                      internf("%s.SetValue(%s, %s);", result.text,
                              lane_place(writer->names, writer->nest, axes), formula->text));
        return result;
    case OP_ABS:
    case OP_ROOT:
        return write_lanewise(writer, formula->op == OP_ABS ? "Abs" : "Sqrt",
                              write_value(writer, in[0], axes), scalar_place(NULL), axes, to);
    case OP_ROUND:
        return write_widened(writer, formula, to);
    case OP_SELECT:
        return write_select(writer, formula, to);
    case OP_CHOOSE: {
        struct place yes = write_value(writer, in[0], axes);
        struct place no = write_value(writer, in[1], axes);

        tile_drop(writer, no);
        yes.text = internf("%s ? %s : %s", formula->text, yes.text, no.text);
        return write_lanewise(writer, "Adds", yes, scalar_place("0.0f"), axes, to);
    }
    case OP_REPEAT:
        return write_repeat(writer, formula, to);
    case OP_MASK: {
        struct place value = write_temporary(writer, in[0], axes);

        result = write_temporary(writer, in[1], axes);
        write_within(writer, result, value, axes, formula->ranges);
        return result;
    }
    case OP_REDUCE:
        return write_reduction(writer, formula);
    default:
        return write_arithmetic(writer, formula, to);
    }
}
