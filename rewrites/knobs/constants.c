/* Finds the numbers that tiling sizes come from, and groups the places that spell the same one. */
#include "rewrites/knobs/constants.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/source/conditionals.h"
#include "checkers/source/edit.h"

#include <string.h>

/* From here on, a number that is written twice is hardly a coincidence. */
enum { DISTINCTIVE_VALUE = 64 };
enum { LONGEST_LENGTH = 1 << 22 };
/* A kernel may cut a length that it knows into equal blocks. */
enum { KERNEL_GRAIN = 1024 };

bool is_literal_arithmetic(const struct syntax *node)
{
    if (syntax_is(node, SYNTAX_BINARY, "*") || syntax_is(node, SYNTAX_BINARY, "<<"))
        return is_literal_arithmetic(node->left) && is_literal_arithmetic(node->right);
    return syntax_is(node, SYNTAX_LITERAL, NULL) && g_ascii_isdigit(node->name[0]);
}

/* The whole number that a literal is part of: "16 * 1024" for either of the two. */
static const struct syntax *place_of(const struct syntax *literal)
{
    if (!is_literal_arithmetic(literal))
        return NULL;
    while (is_literal_arithmetic(literal->parent))
        literal = literal->parent;
    return literal;
}

const char *words_of(const char *name)
{
    g_autoptr(GString) words = g_string_new(NULL);

    name += name[0] == 'k' && g_ascii_isupper(name[1]);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(words, ' ');
        g_string_append_c(words, *at == '_' ? ' ' : g_ascii_tolower(*at));
    }
    return intern(g_strstrip(words->str));
}

/* A twin may have words before it, as in hostBufferNum. */
static bool ends_in_name(const char *name, const char *end)
{
    return g_ascii_strcasecmp(name, end) == 0 ||
           g_str_has_suffix(internf(" %s", words_of(name)), internf(" %s", words_of(end)));
}

/* The nearest "?:" or if around `node`, so that a clamp's two numbers pair up. */
static const struct syntax *choice_around(const struct syntax *node)
{
    const struct syntax *choice = syntax_enclosing(node, SYNTAX_CONDITIONAL);

    return choice ? choice : syntax_enclosing(node, SYNTAX_IF);
}

/* Of two places with the same value: must they stay equal? */
static bool are_twins(const struct syntax *a, const struct syntax *b, int64_t value)
{
    const struct symbol *a_symbol = symbol_defined_by(a);
    const struct symbol *b_symbol = symbol_defined_by(b);

    if (a_symbol && b_symbol)
        return ends_in_name(a_symbol->name, b_symbol->name) ||
               ends_in_name(b_symbol->name, a_symbol->name);
    if (choice_around(a) && choice_around(a) == choice_around(b))
        return syntax_contains(choice_around(a)->condition, a) !=
               syntax_contains(choice_around(a)->condition, b);
    return !a_symbol && !b_symbol && value >= DISTINCTIVE_VALUE;
}

static void add_slice(GHashTable *places, const struct syntax *expression)
{
    g_autoptr(GPtrArray) slice = flow_slice(expression);

    for (guint i = 0; i < slice->len; i++)
        if (syntax_is(slice->pdata[i], SYNTAX_LITERAL, NULL))
            g_hash_table_add(places, (void *)place_of(slice->pdata[i]));
}

/* Large named numbers that the host compares with, to choose between the values of a size. */
static void add_thresholds(GHashTable *places, const struct syntax *expression)
{
    g_autoptr(GPtrArray) slice = flow_slice(expression);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *value = slice->pdata[i];
        const struct syntax *choice = syntax_is_kernel(value) ? NULL : choice_around(value);

        EACH_NODE (node, choice ? choice->condition : NULL) {
            int64_t number = 0;

            if (node->kind == SYNTAX_NAME && idiom_is_ordering(node->parent) &&
                is_literal_value(node, &number) && number >= DISTINCTIVE_VALUE)
                g_hash_table_add(places, (void *)flow_origin(node));
        }
    }
}

static void add_argument_slices(GHashTable *places, struct syntax_list calls, size_t count,
                                size_t index)
{
    for (size_t i = 0; i < calls.count; i++)
        if (calls.items[i]->arguments.count == count)
            add_slice(places, calls.items[i]->arguments.items[index]);
}

static GHashTable *untouchable_places(const struct source_model *model)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    struct syntax_list returns = source_nodes(model, SYNTAX_RETURN);

    add_argument_slices(places, source_calls(model, "InitBuffer"), 3, 1);
    add_argument_slices(places, source_calls(model, "SetDim"), 2, 1);
    add_argument_slices(places, source_calls(model, "AppendDim"), 1, 0);
    for (size_t i = 0; i < returns.count; i++) {
        const struct syntax *function = syntax_enclosing(returns.items[i], SYNTAX_FUNCTION);

        if (function && function->left && strstr(syntax_text(function->left), "at::Tensor"))
            add_slice(places, returns.items[i]->left);
    }
    return places;
}

struct spelling {
    const struct syntax *place;
    int64_t value;
    bool is_grouped;
};

static GArray *find_spellings(const struct source_model *model)
{
    struct syntax_list literals = source_nodes(model, SYNTAX_LITERAL);
    GArray *spellings = g_array_new(false, false, sizeof(struct spelling));
    const struct syntax *previous = NULL;

    for (size_t i = 0; i < literals.count; i++) {
        struct spelling spelling = {.place = place_of(literals.items[i])};

        /* A bare 1 belongs to an idiom, such as rounding up. */
        if (spelling.place != previous && flow_constant(spelling.place, &spelling.value) &&
            spelling.value > (symbol_defined_by(spelling.place) ? 0 : 1) &&
            spelling.value <= INT32_MAX)
            g_array_append_val(spellings, spelling);
        previous = spelling.place;
    }
    return spellings;
}

static void add_place(struct constant *constant, struct spelling *spelling)
{
    const struct symbol *symbol = symbol_defined_by(spelling->place);

    if (symbol && !constant->name)
        constant->name = intern(symbol->name);
    constant->divides |= number_divides(spelling->place);
    constant->is_compared |= number_is_compared(spelling->place);
    constant->is_alternative |= number_is_alternative(spelling->place);
    g_ptr_array_add(constant->places, (void *)spelling->place);
    spelling->is_grouped = true;
}

/* Host and kernel must agree on it, and a branch that is not read may have a copy that would stay.
 */
static bool has_unread_twin(const struct constant *constant)
{
    bool on_host = false, on_kernel = false, is_skipped = false;

    for (guint i = 0; i < constant->places->len; i++) {
        const struct syntax *place = constant->places->pdata[i];

        *(place->file->is_kernel ? &on_kernel : &on_host) = true;
        is_skipped |= symbol_defined_by(place) && source_skips_use(symbol_defined_by(place));
    }
    return on_host && on_kernel && is_skipped;
}

static void clear_constant(void *constant)
{
    g_ptr_array_unref(((struct constant *)constant)->places);
}

/* Names and large numbers are likelier to be meant for tuning. */
static int by_likelihood(const void *a, const void *b)
{
    const struct constant *both[] = {a, b};
    int scores[2];

    for (size_t i = 0; i < 2; i++)
        scores[i] = (both[i]->name != NULL) + 2 * (both[i]->value >= DISTINCTIVE_VALUE);
    return scores[1] - scores[0];
}

GArray *constants_find(const struct source_model *model, const GPtrArray *sizes)
{
    GArray *constants = g_array_new(false, false, sizeof(struct constant));
    g_autoptr(GArray) spellings = find_spellings(model);
    g_autoptr(GHashTable) untouchable = untouchable_places(model);
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);

    g_array_set_clear_func(constants, clear_constant);
    for (guint i = 0; i < sizes->len; i++) {
        add_slice(reached, sizes->pdata[i]);
        add_thresholds(reached, sizes->pdata[i]);
    }
    EACH (struct spelling, first, spellings) {
        if (first->is_grouped || !g_hash_table_contains(reached, first->place))
            continue;
        struct constant constant = {.value = first->value, .places = g_ptr_array_new()};
        bool is_free = true;

        add_place(&constant, first);
        EACH (struct spelling, other, spellings)
            if (!other->is_grouped && other->value == first->value &&
                are_twins(first->place, other->place, first->value))
                add_place(&constant, other);
        for (guint i = 0; i < constant.places->len; i++) {
            const struct syntax *place = constant.places->pdata[i];

            is_free &= !place->in_macro && !g_hash_table_contains(untouchable, place) &&
                       !number_is_given(place, constant.value);
        }
        if (is_free && !has_unread_twin(&constant))
            g_array_append_val(constants, constant);
        else
            clear_constant(&constant);
    }
    g_array_sort(constants, by_likelihood);
    return constants;
}

GArray *constants_named(const struct source_model *model, const char *name)
{
    GArray *constants = g_array_new(false, false, sizeof(struct constant));
    g_autoptr(GArray) spellings = find_spellings(model);

    g_array_set_clear_func(constants, clear_constant);
    EACH (struct spelling, spelling, spellings) {
        const struct symbol *symbol = symbol_defined_by(spelling->place);
        struct constant *same = NULL;

        if (!symbol || spelling->place->in_macro || (name && g_strcmp0(symbol->name, name) != 0))
            continue;
        EACH (struct constant, known, constants)
            if (known->value == spelling->value && known->name == intern(symbol->name))
                same = known;
        if (!same)
            same =
                APPEND(&constants,
                       (&(struct constant){.value = spelling->value, .places = g_ptr_array_new()}));
        add_place(same, spelling);
    }
    return constants;
}

bool constant_may_be_length(const struct constant *constant)
{
    return constant->name && constant->value >= DISTINCTIVE_VALUE &&
           constant->value <= LONGEST_LENGTH && constant->value % 8 == 0;
}

int64_t constant_grain(const struct constant *constant)
{
    const struct syntax *place = constant->places->pdata[0];

    return MIN(constant->value & -constant->value,
               place->file->is_kernel ? KERNEL_GRAIN : COARSEST_GRAIN);
}

bool constant_can_hold(const struct constant *constant, int64_t value)
{
    for (guint i = 0; i < constant->places->len; i++) {
        const struct symbol *symbol = symbol_defined_by(constant->places->pdata[i]);
        unsigned dtypes = symbol ? type_dtypes(symbol->type) : 0;

        for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
            if (dtypes & 1U << dtype && (double)value > dtype_highest(dtype))
                return false;
    }
    return true;
}

const char *number_like(const struct syntax *place, int64_t value)
{
    while (place->left)
        place = place->left;
    const char *suffix = place->name + strcspn(place->name, "uUlL");

    return g_ascii_strncasecmp(place->name, "0x", 2) == 0
               ? internf("0x%" G_GINT64_MODIFIER "X%s", value, suffix)
               : internf("%" G_GINT64_FORMAT "%s", value, suffix);
}

static void rewrite_place(struct edits *edits, const struct syntax *place, int64_t value)
{
    int64_t unit;

    if (syntax_is(place, SYNTAX_BINARY, "*") && flow_constant(place->right, &unit) &&
        unit >= DISTINCTIVE_VALUE && value % unit == 0)
        rewrite_place(edits, place->left, value / unit);
    else
        edit_replace(edits, place, "%s", number_like(place, value));
}

void constant_rewrite(struct edits *edits, const struct constant *constant, int64_t value)
{
    for (guint i = 0; i < constant->places->len; i++)
        rewrite_place(edits, constant->places->pdata[i], value);
}
