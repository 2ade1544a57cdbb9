/* design.md's UB table against the InitBuffer calls: names, counts and sizes. */
#include "checkers/design/comparison.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

#include <string.h>

enum { LARGEST_FACTOR = 1 << 24 };

/* A size that is a product: "2 * tileLength * sizeof(T)". */
struct size {
    int64_t factor;
    const char *length; /* the plain name of its one variable; NULL for none */
    int element_sizes;  /* how many of its factors are the size of the dtype */
};

/* "in_queue_x" in the table is "inQueueX_" in the code. */
static const char *plain_name(const char *name)
{
    g_autoptr(GString) plain = g_string_new(NULL);

    for (; name && (g_ascii_isalnum(*name) || *name == '_'); name++)
        if (*name != '_')
            g_string_append_c(plain, g_ascii_tolower(*name));
    return intern(plain->str);
}

/* A row may name several buffers, and say more about them: "xQueue, yQueue (fp16 only)". */
static bool row_names(const struct planned_buffer *row, const struct ub_buffer *buffer)
{
    const char *wanted = plain_name(buffer->symbol ? buffer->symbol->name : buffer->name);
    g_auto(GStrv) words = g_strsplit_set(row->name ? row->name : "", " ,/`*(", -1);

    for (char **word = words; *word; word++)
        if (*wanted && plain_name(*word) == wanted)
            return true;
    return false;
}

static bool multiply(struct size *size, int64_t factor)
{
    if (factor <= 0 || factor > LARGEST_FACTOR || size->factor > LARGEST_FACTOR)
        return false;
    size->factor *= factor;
    return true;
}

static bool take_length(struct size *size, const char *name)
{
    bool is_first = !size->length;

    size->length = plain_name(name);
    return is_first;
}

static bool read_planned_factor(struct size *size, const char *word)
{
    static const struct {
        const char *words;
        int bytes;
    } type_sizes[] = {{"sizeof(float) sizeof(int32_t) sizeof(uint32_t)", 4},
                      {"sizeof(half) sizeof(bfloat16_t)", 2}};
    char *unit = NULL;

    if (g_ascii_isdigit(*word)) {
        int64_t number = g_ascii_strtoll(word, &unit, 10);
        bool is_kib = name_is_in(g_strchug(unit), "K KB KiB");

        return multiply(size, number) &&
               (is_kib ? multiply(size, 1024) : !*unit || name_is_in(unit, "B bytes 字节"));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(type_sizes); i++)
        if (name_is_in(word, type_sizes[i].words))
            return multiply(size, type_sizes[i].bytes);
    if (name_is_in(word, "sizeof(T) dtypeSize elementSize")) {
        size->element_sizes++;
        return true;
    }
    return *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] &&
           take_length(size, word);
}

static bool read_planned_size(struct size *size, const char *text)
{
    g_autoptr(GString) product = g_string_new(text);

    g_string_replace(product, "×", "*", 0);
    g_auto(GStrv) words = g_strsplit(product->str, "*", -1);
    for (char **word = words; *word; word++)
        if (!read_planned_factor(size, g_strstrip(*word)))
            return false;
    return words[0];
}

/* The variable that the plan names stays a name, though it be a constant. */
static bool read_coded_size(struct size *size, const struct syntax *node, const char *length)
{
    int64_t value = 0;

    node = syntax_uncast(node);
    if (syntax_is(node, SYNTAX_BINARY, "*"))
        return read_coded_size(size, node->left, length) &&
               read_coded_size(size, node->right, length);
    if ((node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER) &&
        plain_name(node->name) == length)
        return take_length(size, node->name);
    if (node->kind == SYNTAX_SIZEOF && syntax_type(node->left).kind == TYPE_PARAMETER) {
        size->element_sizes++;
        return true;
    }
    return flow_constant(node, &value) && multiply(size, value);
}

/* A plan may give the size of all slots together. */
static bool size_differs(const struct planned_buffer *row, const struct ub_buffer *buffer)
{
    struct size planned = {.factor = 1};
    struct size coded = {.factor = 1};
    int64_t slots = 1;

    return read_planned_size(&planned, row->size) &&
           read_coded_size(&coded, buffer->bytes, planned.length) &&
           (!buffer->slots || flow_constant(buffer->slots, &slots)) &&
           planned.length == coded.length && planned.element_sizes == coded.element_sizes &&
           planned.factor != coded.factor &&
           (planned.factor % coded.factor || planned.factor / coded.factor != slots);
}

static bool slots_differ(const struct planned_buffer *row, const struct ub_buffer *buffer)
{
    int64_t slots = 1;

    return row->slots && (!buffer->slots || flow_constant(buffer->slots, &slots)) &&
           slots != row->slots;
}

/* The row's buffer, if every InitBuffer of that name differs from the row; else NULL. */
static const struct ub_buffer *differing(const struct planned_buffer *row, const GArray *buffers,
                                         bool (*differs)(const struct planned_buffer *,
                                                         const struct ub_buffer *))
{
    const struct ub_buffer *found = NULL;

    EACH (const struct ub_buffer, buffer, buffers) {
        if (!row_names(row, buffer))
            continue;
        if (!differs(row, buffer))
            return NULL;
        found = found ? found : buffer;
    }
    return found;
}

static void compare_row(struct design_comparison *comparison, const struct planned_buffer *row,
                        const GArray *buffers)
{
    const struct ub_buffer *buffer = differing(row, buffers, slots_differ);
    int64_t slots = 1;

    if (buffer && (!buffer->slots || flow_constant(buffer->slots, &slots)))
        disagree(comparison, "slots", row->line, buffer->call,
                 SAY("design.slots", WITH("name", "%s", buffer->name),
                     WITH("planned", "%d", row->slots), WITH("coded", "%" G_GINT64_FORMAT, slots)));
    buffer = differing(row, buffers, size_differs);
    if (buffer)
        disagree(comparison, "size", row->line, buffer->call,
                 SAY("design.size", WITH("name", "%s", buffer->name),
                     WITH("planned", "%s", row->size),
                     WITH("coded", "%s", syntax_summary(buffer->bytes))));
}

static bool is_in_code(const struct planned_buffer *row, const GArray *buffers)
{
    EACH (const struct ub_buffer, buffer, buffers)
        if (row_names(row, buffer))
            return true;
    return false;
}

/* Another dtype's buffers often have a table of their own. */
static bool is_planned(const struct ub_buffer *buffer, const struct design_notes *design)
{
    EACH (const struct planned_buffer, row, design->buffers)
        if (row_names(row, buffer))
            return true;
    EACH (const struct design_claim, claim, design->claims)
        if (claim->kind == CLAIM_ROW &&
            row_names(&(struct planned_buffer){.name = claim->words}, buffer))
            return true;
    return false;
}

/* A row may also stand for a tensor that is cut from a buffer, or for one outside UB. */
static bool is_declared(const struct source_model *source, const struct planned_buffer *row)
{
    struct syntax_list variables = source_nodes(source, SYNTAX_VARIABLE);

    for (size_t i = 0; i < variables.count; i++) {
        const struct symbol *symbol = variables.items[i]->symbol;

        if (symbol && symbol->uses.count && symbol->type.kind >= TYPE_LOCAL_TENSOR &&
            symbol->type.kind <= TYPE_BUFFER &&
            row_names(row, &(struct ub_buffer){.symbol = symbol}))
            return true;
    }
    return false;
}

void compare_buffers(struct design_comparison *comparison)
{
    const GArray *rows = comparison->design->buffers;
    g_autoptr(GArray) buffers = ub_buffers(comparison->source);
    g_autoptr(GArray) unplanned = NULL;
    const struct syntax *first_unplanned = NULL;
    bool shares_names = false;

    EACH (const struct planned_buffer, row, rows)
        shares_names |= is_in_code(row, buffers);
    /* A table that describes its buffers in other words cannot be compared. */
    if (!shares_names)
        return;
    EACH (const struct planned_buffer, row, rows) {
        if (is_in_code(row, buffers))
            compare_row(comparison, row, buffers);
        else if (*plain_name(row->name) && !is_declared(comparison->source, row))
            disagree(comparison, "buffer", row->line, AT(buffers, struct ub_buffer, 0)->call,
                     SAY("design.buffer_not_in_code", WITH("name", "%s", row->name)));
    }
    EACH (const struct ub_buffer, buffer, buffers) {
        if (is_planned(buffer, comparison->design))
            continue;
        strings_add_once(&unplanned, buffer->name);
        first_unplanned = first_unplanned ? first_unplanned : buffer->call;
    }
    if (unplanned)
        disagree(
            comparison, "buffer", AT(rows, struct planned_buffer, 0)->line, first_unplanned,
            SAY("design.buffer_not_in_plan", WITH("names", "%s", strings_join(unplanned, ", "))));
}

void compare_tile(struct design_comparison *comparison, const struct design_claim *claim)
{
    g_autoptr(GArray) buffers = ub_buffers(comparison->source);
    const struct ub_buffer *first = NULL;
    int64_t length = 0;

    /* Every queue must be a fixed number of elements, and none of them the plan's. */
    EACH (const struct ub_buffer, buffer, buffers) {
        struct size size = {.factor = 1};

        if (!buffer->slots)
            continue;
        if (!read_coded_size(&size, buffer->bytes, NULL) || size.element_sizes != 1 ||
            size.factor == claim->number)
            return;
        length = first ? length : size.factor;
        first = first ? first : buffer;
    }
    if (first)
        disagree(comparison, "size", claim->line, first->call,
                 SAY("design.tile", WITH("planned", "%d", claim->number),
                     WITH("name", "%s", first->name), WITH("coded", "%" G_GINT64_FORMAT, length)));
}
