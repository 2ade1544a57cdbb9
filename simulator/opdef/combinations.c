/* Multiplies an OpDef's lists out. DataType and Format lists are the columns of one table, whose
 * rows are combinations; each DataTypeList or FormatList multiplies the rows by its length; and a
 * port that follows an input copies that input's column. */
#include "simulator/opdef/combinations.h"

#include "simulator/opdef/graph_types.h"

enum { COMBINATION_LIMIT = 1 << 16 };

struct column {
    struct defined_port *port;
    bool is_format;
    const struct optim_choices *choices;
    const struct column *source; /* itself, unless it follows another */
    size_t period;               /* for how many combinations in a row it keeps a value */
};

#define fail_port(err, port, ...)                                                                  \
    fail_at(err, STATUS_BAD_INPUT, intern((port)->declared.site.file), (port)->declared.site.line, \
            __VA_ARGS__)

/* Two for each port: its types, then its formats. */
static void add_columns(GArray **columns, const GArray *ports)
{
    EACH (struct defined_port, port, ports) {
        APPEND(columns, (&(struct column){port, false, &port->declared.dtypes, NULL, 1}));
        APPEND(columns, (&(struct column){port, true, &port->declared.formats, NULL, 1}));
    }
}

static bool find_source(const struct definition *definition, const GArray *columns,
                        struct column *column, GError **err)
{
    const struct column *source = column;

    for (guint steps = 0; source->choices->follows; steps++) {
        int input = definition_input(definition, source->choices->follows);

        if (input < 0 || steps == columns->len)
            return fail_port(err, source->port,
                             "'%s' follows '%s', which is not an input with types of its own",
                             source->port->declared.name, source->choices->follows);
        source = AT(columns, struct column, 2 * input + column->is_format);
    }
    column->source = source;
    return column->is_format || source->choices->values.count ||
           fail_port(err, source->port, "'%s' has no element type; give it DataType({...})",
                     source->port->declared.name);
}

static bool is_in_table(const struct column *column)
{
    return column->source == column && !column->choices->is_free;
}

/* A list of one type stands for every row. Formats decide nothing here, so any length will do. */
static bool count_rows(const GArray *columns, size_t *rows, GError **err)
{
    *rows = 1;
    EACH (struct column, column, columns) {
        size_t count = column->choices->values.count;

        if (!is_in_table(column) || column->is_format || count == 1)
            continue;
        if (*rows > 1 && count != *rows)
            return fail_port(err, column->port,
                             "'%s' lists %zu element types, but a port before it lists %zu; entry "
                             "k of every list makes one combination, so they must be equally long",
                             column->port->declared.name, count, *rows);
        *rows = count;
    }
    if (*rows == 1)
        EACH (struct column, column, columns)
            if (is_in_table(column))
                *rows = MAX(*rows, column->choices->values.count);
    return true;
}

static int value_at(const struct column *source, size_t combination, size_t rows)
{
    struct optim_list values = source->choices->values;

    if (!values.count)
        return GRAPH_FORMAT_ND;
    if (is_in_table(source))
        return ((const int *)values.data)[MIN(combination % rows, values.count - 1)];
    return ((const int *)values.data)[combination / source->period % values.count];
}

static bool multiply(const GArray *columns, size_t *count, GError **err)
{
    EACH (struct column, column, columns) {
        if (column->source != column || is_in_table(column))
            continue;
        column->period = *count;
        *count *= MAX(column->choices->values.count, 1);
        if (*count > COMBINATION_LIMIT)
            return fail_port(err, column->port,
                             "with '%s' the lists multiply to over %d combinations; tie ports "
                             "together with Follow or DataType",
                             column->port->declared.name, COMBINATION_LIMIT);
    }
    return true;
}

bool combinations_list(struct definition *definition, GError **err)
{
    g_autoptr(GArray) columns = NULL;
    size_t rows;
    size_t count;

    add_columns(&columns, definition->inputs);
    add_columns(&columns, definition->outputs);
    EACH (struct column, column, columns)
        if (!find_source(definition, columns, column, err))
            return false;
    if (!count_rows(columns, &rows, err))
        return false;
    count = rows;
    if (!multiply(columns, &count, err))
        return false;
    EACH (struct column, column, columns) {
        GArray **list = column->is_format ? &column->port->formats : &column->port->dtypes;

        for (size_t i = 0; i < count; i++)
            APPEND(list, &(int){value_at(column->source, i, rows)});
    }
    definition->combinations = (guint)count;
    return true;
}
