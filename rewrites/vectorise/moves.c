/* Writes the moves between tensors and tiles. */
#include "rewrites/vectorise/calls.h"

/* The index where the counter is 0. */
static const char *first_index(struct writer *writer, const char *index)
{
    const char *counter = writer->axes[OUTER]->counter;
    const char *ending = internf(" + %s", counter);

    if (g_str_equal(index, counter))
        return NULL;
    if (g_str_has_suffix(index, ending))
        index = internf("%.*s", (int)(strlen(index) - strlen(ending)), index);
    else
        writer->failed = true;
    writer->failed |= g_regex_match_simple(internf("\\b%s\\b", counter), index, REGEX_BYTES, 0);
    return index;
}

const char *element_text(struct writer *writer, const struct transfer *transfer)
{
    const char *index = writer->whole ? first_index(writer, transfer->index) : transfer->index;

    if (!syntax_type(transfer->access.tensor).is_pointer)
        return index ? internf("%s[%s]", transfer->tensor, index) : transfer->tensor;
    writer->parts |= PART(PART_GLOBAL);
    return internf("%s.Global(&%s[%s])", writer->names->object, transfer->tensor, transfer->index);
}

void write_conversion(struct writer *writer, const char *to, const char *from,
                      struct number_type narrow, bool widens, unsigned axes)
{
    if (narrow.dtypes & DTYPE_BIT(OPTIM_FLOAT32))
        write_method(writer, PART_CONVERT, "Convert(%s, %s, %s)", to, from, count_of(writer, axes));
    else
        write_call(writer, "Cast(%s, %s, %sRoundMode::%s, %s)", to, from, writer->names->library,
                   widens ? "CAST_NONE" : "CAST_RINT", count_of(writer, axes));
}

static const char *extent_of(const struct writer *writer, const struct transfer *transfer, int axis)
{
    const char *count = count_of(writer, 1U << axis);

    if (transfer->access.is_write || !(writer->parts & PART(PART_RANGED_LOADS)))
        return count;
    return transfer->ranges.of[axis] ? transfer->ranges.of[axis] : internf("{0, %s}", count);
}

/* "count", or "rows, rowStep, cols". */
static const char *shape_of(const struct writer *writer, const struct transfer *transfer)
{
    const char *line = extent_of(writer, transfer, line_axis(writer->nest, transfer->axes));
    int rows = row_axis(writer->nest);

    return transfer->axes == ALONG_BOTH ? internf("%s, %s, %s", extent_of(writer, transfer, rows),
                                                  stride_text(&transfer->strides[rows]), line)
                                        : line;
}

void write_load(struct writer *writer, const struct transfer *transfer, const char *to)
{
    const struct stride *step = row_stride(writer->nest, transfer);
    const char *shape = shape_of(writer, transfer);
    bool is_block = transfer->axes == ALONG_BOTH;

    if (transfer->route == ROUTE_LOCAL)
        write_method(writer, is_block ? PART_READ_BLOCK : PART_READ, "Read(%s, %s, %s, %s, %s)", to,
                     transfer->tensor, transfer->index, shape, stride_text(step));
    else if (stride_is_one(step))
        write_method(writer, is_block ? PART_LOAD_BLOCK : PART_LOAD, "Load(%s, %s, %s)", to,
                     element_text(writer, transfer), shape);
    else
        write_method(writer, is_block ? PART_LOAD_SPACED_BLOCK : PART_LOAD_SPACED,
                     "Load(%s, %s, %s, %s)", to, element_text(writer, transfer), shape,
                     stride_text(step));
}

void write_store(struct writer *writer, const struct transfer *transfer, const char *from)
{
    const char *shape = shape_of(writer, transfer);
    bool is_block = transfer->axes == ALONG_BOTH;

    if (transfer->route == ROUTE_LOCAL)
        write_method(writer, is_block ? PART_WRITE_BLOCK : PART_WRITE, "Write(%s, %s, %s, %s)",
                     transfer->tensor, transfer->index, from, shape);
    else
        write_method(writer, is_block ? PART_STORE_BLOCK : PART_STORE, "Store(%s, %s, %s)",
                     element_text(writer, transfer), from, shape);
}
