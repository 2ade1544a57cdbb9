/* Follows tensors to their buffers and offsets, and compares places. */
#include "rewrites/peephole/place.h"

#include "checkers/facts/ascendc.h"

enum { WORD_BITS = 64, MAX_VIEWS = 24 };

static void add_bit(struct buffer_set *set, guint bit)
{
    set->words[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
}

bool buffer_sets_meet(const struct buffer_set *a, const struct buffer_set *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(a->words); i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

void buffer_set_add(struct buffer_set *set, const struct buffer_set *more)
{
    for (size_t i = 0; i < G_N_ELEMENTS(set->words); i++)
        set->words[i] |= more->words[i];
}

struct search {
    struct ub_map *map;
    struct buffer_set *found;
    GPtrArray *seen; /* variables */
};

static bool add_buffer(struct search *search, const struct symbol *buffer)
{
    GPtrArray *buffers = search->map->buffers;
    guint bit = 0;

    const char *name = buffer ? intern(buffer->name) : NULL;

    if (!g_ptr_array_find(buffers, name, &bit) && buffers->len < 8 * sizeof *search->found) {
        bit = buffers->len;
        g_ptr_array_add(buffers, (void *)name);
    }
    add_bit(search->found, bit);
    if (buffer && buffer->type.position && !name_is_in(buffer->type.position, "GM LCM") &&
        !g_str_has_prefix(buffer->type.position, "VEC"))
        add_bit(&search->map->exposed, bit);
    return true;
}

static bool is_in_ub(struct type type)
{
    return type.kind >= TYPE_LOCAL_TENSOR && type.kind <= TYPE_BUFFER;
}

static bool is_buffer(const struct symbol *symbol)
{
    return symbol && is_in_ub(symbol->type) && symbol->type.kind != TYPE_LOCAL_TENSOR &&
           symbol->kind != SYMBOL_PARAMETER && !symbol->type.is_pointer &&
           !symbol->type.is_reference && !symbol->definitions;
}

static bool find_buffers(struct search *search, struct expression expression);

static bool find_in_settings(struct search *search, const struct variable *variable)
{
    const GPtrArray *settings = course_settings(search->map->course, variable);
    guint known = 0;

    g_ptr_array_add(search->seen, (void *)variable);
    for (guint i = 0; i < settings->len; i++)
        known += find_buffers(search, ((const struct step *)settings->pdata[i])->value);
    if (known && known < settings->len)
        add_buffer(search, NULL);
    return known;
}

/* What a search that started at a variable found. */
struct holding {
    struct buffer_set buffers;
    bool is_found;
};

static bool find_in_variable(struct search *search, const struct variable *variable)
{
    if (is_buffer(variable->symbol))
        return add_buffer(search, variable->symbol);
    struct holding *holding = g_hash_table_lookup(search->map->holdings, variable);

    if (!holding && search->seen->len)
        return g_ptr_array_find(search->seen, variable, NULL) || find_in_settings(search, variable);
    if (!holding) {
        holding = g_new0(struct holding, 1);
        holding->is_found = find_in_settings(
            &(struct search){search->map, &holding->buffers, search->seen}, variable);
        g_hash_table_insert(search->map->holdings, (void *)variable, holding);
        g_ptr_array_set_size(search->seen, 0);
    }
    buffer_set_add(search->found, &holding->buffers);
    return holding->is_found;
}

/* False if it is not seen to be a tensor, a queue or a buffer. */
static bool find_buffers(struct search *search, struct expression expression)
{
    const struct syntax *node = expression.node = syntax_uncast(expression.node);
    struct type type = syntax_type(node);
    struct expression part = {node ? node->left : NULL, expression.frame};
    bool is_found = false;

    if (!node || (type.kind >= TYPE_INTEGER && type.kind <= TYPE_GLOBAL_TENSOR))
        return false;
    if (node->kind == SYNTAX_CONDITIONAL) {
        is_found = find_buffers(search, part);
        is_found |= find_buffers(search, (struct expression){node->right, part.frame});
    } else if (node->kind == SYNTAX_INDEX || node->kind == SYNTAX_UNARY) {
        is_found = find_buffers(search, part);
    } else if (is_api_call(node, VIEWS " " SLOTS) && course_steps_of(search->map->course, node)) {
        is_found = find_buffers(search, (struct expression){node->receiver, part.frame});
    } else {
        const struct variable *variable = course_variable(search->map->course, expression);

        is_found = variable && find_in_variable(search, variable);
    }
    return is_found || (is_in_ub(type) && add_buffer(search, NULL));
}

bool add_buffers_of(struct ub_map *map, struct expression expression, struct buffer_set *set)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();

    return find_buffers(&(struct search){map, set, seen}, expression);
}

static struct place locate(struct course *course, struct expression expression, int depth);

static struct place locate_variable(struct course *course, struct expression expression, int depth)
{
    const struct variable *variable = course_variable(course, expression);
    const struct step *setting = variable ? sole_setting(course, variable) : NULL;
    struct place place = setting ? locate(course, setting->value, depth + 1) : (struct place){0};

    if (amount_outlasts(course, amount_variable(course, place.base), setting) &&
        amount_outlasts(course, place.offset, setting))
        return place;
    if (!place.element) {
        bool is_declared = variable && variable->symbol;
        struct type type = is_declared ? variable->symbol->type : syntax_type(expression.node);
        bool is_concrete = name_is_in(syntax_type(type.element).name, "float half");

        if (is_declared || is_concrete)
            place.element =
                type_variable(course, (struct expression){type.element, variable && variable->frame
                                                                            ? variable->frame
                                                                            : expression.frame});
    }
    return (struct place){
        .base = variable, .offset = amount_number(course, 0), .element = place.element};
}

static struct place locate(struct course *course, struct expression expression, int depth)
{
    const struct syntax *node = expression.node;
    const struct frame *frame = expression.frame;
    struct place place = {0};

    if (!node || depth > MAX_VIEWS || syntax_type(node).is_array || syntax_type(node).is_pointer)
        return place;
    if (node->kind == SYNTAX_INDEX) {
        place = locate(course, (struct expression){node->left, frame}, depth + 1);
        const struct amount *bytes =
            amount_combine(course, amount_of(course, (struct expression){node->right, frame}), "*",
                           amount_of_type(course, place.element));

        place.offset = amount_combine(course, place.offset, "+", bytes);
        return place;
    }
    if (!is_api_call(node, VIEWS " " SLOTS) || !course_steps_of(course, node))
        return locate_variable(course, expression, depth);
    if (name_is_in(node->name, SLOTS))
        place = (struct place){.base = course_variable(course, expression),
                               .offset = amount_number(course, 0)};
    else
        place = locate(course, (struct expression){node->receiver, frame}, depth + 1);
    if (name_is_in(node->name, "GetWithOffset"))
        place.offset =
            amount_combine(course, place.offset, "+",
                           amount_of(course, (struct expression){syntax_argument(node, 1), frame}));
    place.element =
        node->template_arguments.count
            ? type_variable(course, (struct expression){node->template_arguments.items[0], frame})
            : NULL;
    return place;
}

struct place place_of(struct course *course, struct expression tensor)
{
    return locate(course, tensor, 0);
}

bool place_is_private(const struct ub_map *map, const struct place *place)
{
    return !buffer_sets_meet(&place->buffers, &map->exposed);
}

bool places_share_buffer(const struct ub_map *map, const struct place *a, const struct place *b)
{
    return buffer_sets_meet(&a->buffers, &b->buffers) ||
           (!place_is_private(map, a) && !place_is_private(map, b));
}

bool step_moves(const struct step *step, const struct place *place)
{
    return step_may_set(step, place->base) || step_changes(step, place->offset) ||
           step_changes(step, place->length);
}

bool places_may_overlap(const struct ub_map *map, const struct place *a, const struct place *b)
{
    if (!places_share_buffer(map, a, b))
        return false;
    const struct amount *zero = amount_number(map->course, 0);

    return !a->base || a->base != b->base ||
           (!amounts_fit(a->offset, a->length, b->offset, zero) &&
            !amounts_fit(b->offset, b->length, a->offset, zero));
}

static bool starts_no_later(const struct ub_map *map, const struct place *a, const struct place *b)
{
    const struct amount *zero = amount_number(map->course, 0);

    return a->base && a->base == b->base && amounts_fit(a->offset, zero, b->offset, zero);
}

bool places_start_alike(const struct ub_map *map, const struct place *a, const struct place *b)
{
    return starts_no_later(map, a, b) && starts_no_later(map, b, a);
}

bool place_covers(const struct ub_map *map, const struct place *outer, const struct place *inner)
{
    return outer->base == inner->base && starts_no_later(map, outer, inner) &&
           amounts_fit(inner->offset, inner->length, outer->offset, outer->length);
}
