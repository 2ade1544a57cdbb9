/* Lines, blocks and the loops over lanes. */
#include "rewrites/vectorise/calls.h"

#define FORMAT_INTO(text)                                                                          \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    g_autofree char *text = g_strdup_vprintf(format, values);                                      \
    va_end(values)

void write_line(struct writer *writer, const char *format, ...)
{
    FORMAT_INTO(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);

    for (char **line = lines; *line; line++) {
        for (int i = 0; **line && i < writer->depth; i++)
            g_string_append_c(writer->text, '\t');
        g_string_append_printf(writer->text, "%s\n", *line);
    }
    if (!*text)
        g_string_append_c(writer->text, '\n');
}

void write_call(struct writer *writer, const char *format, ...)
{
    FORMAT_INTO(text);

    write_line(writer, "%s%s;", writer->names->library, text);
}

void write_method(struct writer *writer, enum part part, const char *format, ...)
{
    FORMAT_INTO(text);

    writer->parts |= PART(part);
    write_line(writer, "%s.%s;", writer->names->object, text);
}

const char *brace_of(const struct syntax *loop)
{
    return loop->body->kind == SYNTAX_BLOCK && loop->body->line > loop->step->last_line ? "\n{"
                                                                                        : " {";
}

void write_open(struct writer *writer, const char *head)
{
    write_line(writer, "%s%s", head ? head : "",
               head ? brace_of(writer->nest->counting.loop) : "{");
    writer->depth++;
}

void write_close(struct writer *writer)
{
    writer->depth--;
    write_line(writer, "}");
}

void write_lane_loop(struct writer *writer, int axis, struct ranges ranges)
{
    const char *lane = lane_name(writer->names, writer->nest, axis);
    const char *range = ranges.of[axis];

    write_open(writer, internf("for (int32_t %s = %s; %s < %s; ++%s)", lane,
                               range ? internf("%s.first", range) : "0", lane,
                               range ? internf("%s.end", range) : writer->axes[axis]->count, lane));
    writer->failed |= writer->whole != NULL;
}

void write_by_lane(struct writer *writer, unsigned axes, struct ranges ranges,
                   const char *statement)
{
    const int order[] = {row_axis(writer->nest), column_axis(writer->nest)};
    int depth = writer->depth;

    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (axes & 1U << order[i])
            write_lane_loop(writer, order[i], ranges);
    write_line(writer, "%s", statement);
    while (writer->depth > depth)
        write_close(writer);
}
