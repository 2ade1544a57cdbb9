#include "orchestrator/gate/variants.h"

#include "base/chip.h"
#include "base/random.h"
#include "orchestrator/gate/axes.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A baseline that takes only round sizes still takes multiples of this. */
    ROUND_SIZE = 4096,
    MAX_TILES = 4,
    MAX_LITERALS = 16,
};

struct maker {
    struct sample_set *set;
    const struct variant_request *request;
    struct random random;
    int64_t element_limit; /* of a variant's main tensor: twice the user's largest */
    guint turn;
};

/* Each dtype in turn. */
static const struct case_spec *next_parent(struct maker *maker)
{
    const GArray *typical = maker->request->domain->typical;

    return AT(typical, struct case_spec, maker->turn++ % typical->len);
}

static void add_sample(struct maker *maker, const struct axes *axes, enum sample_kind kind)
{
    struct case_spec spec;

    axes_apply(axes, &spec);
    bool wanted = case_elements(&spec) <= 8 * maker->element_limit &&
                  axes_elements(axes) <= maker->element_limit;

    /* A new shape that is there already would only be a fresh sample. */
    EACH (const struct sample, known, maker->set->samples)
        wanted &= known->kind != kind || case_shapes(&known->spec) != case_shapes(&spec) ||
                  case_dtypes(&known->spec) != case_dtypes(&spec) || known->spec.json != spec.json;
    if (wanted)
        sample_set_add(maker->set, &spec, kind, random_next(&maker->random));
    record_clear(&case_spec_type, &spec);
}

/* `rows` rows of `length` elements; for a flat tensor, that many elements. 0 keeps the length. */
static void add_matrix(struct maker *maker, const struct case_spec *parent, enum sample_kind kind,
                       int64_t rows, int64_t length)
{
    g_auto(Axes) axes = {0};

    axes_find(&axes, parent, maker->request->domain->cases);
    struct axis *inner = axes_role(&axes, AXIS_INNER), *outer = axes_role(&axes, AXIS_OUTER);

    if (!inner || rows < 1 || length < 0)
        return;
    EACH (struct axis, axis, axes.axes)
        if (axis->role == AXIS_OUTER)
            axis->size = axis == outer ? rows : 1;
    if (outer && length)
        inner->size = length;
    if (!outer)
        inner->size = rows * (length ? length : ROUND_SIZE / 2);
    add_sample(maker, &axes, kind);
}

/* The parent with one axis at size * times / over + plus, and the others shrunk. */
struct nudge {
    int64_t times, over, plus;
};

static void add_nudged(struct maker *maker, const struct case_spec *parent, guint axis_index,
                       struct nudge nudge)
{
    g_auto(Axes) axes = {0};

    axes_find(&axes, parent, maker->request->domain->cases);
    if (axis_index >= LENGTH(axes.axes))
        return;
    struct axis *axis = AT(axes.axes, struct axis, axis_index);
    int64_t size = axis->size * nudge.times / nudge.over + nudge.plus;

    /* A larger argument might point outside its tensor, which no host is obliged to notice. */
    if (size < 1 || (axis->role == AXIS_ATTRIBUTE && size > axis->size))
        return;
    axis->size = size;
    axes_shrink(&axes, axis, maker->request->domain->small_elements);
    add_sample(maker, &axes, SAMPLE_SHAPE);
}

static void add_nearby_shapes(struct maker *maker)
{
    static const struct nudge nudges[] = {{1, 1, -1}, {1, 1, 1}, {1, 1, -8}, {1, 1, 16},
                                          {1, 2, 0},  {2, 1, 0}, {0, 1, 1},  {0, 1, 7}};
    const struct variant_request *request = maker->request;

    for (size_t i = 0; i < G_N_ELEMENTS(nudges); i++)
        for (guint axis = 0; axis < 6; axis++)
            add_nudged(maker, next_parent(maker), axis, nudges[i]);
    /* Each of the user's cases may take a path of its own, so each gets a neighbour. */
    for (guint i = 0; i < MIN(request->domain->cases->len, 32); i++)
        add_nudged(maker, AT(request->domain->cases, struct case_spec, i), i % 2,
                   nudges[i / 2 % 2]);
    /* Fewer rows than cores, one more than cores, and so on. */
    for (int chip = 0; chip < CHIP_COUNT; chip++) {
        int64_t cores = request->chips[chip]->vector_cores;
        const int64_t rows[] = {1 + chip, 3 + 2 * chip, cores - 1, cores, cores + 1, 2 * cores + 3};

        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
            add_matrix(maker, next_parent(maker), SAMPLE_SHAPE, rows[i], 0);
    }
    /* An odd number times each power of two, for baselines that need some alignment. */
    for (int64_t power = 1; power <= ROUND_SIZE; power *= 2) {
        int64_t length = power * (2 * random_between(&maker->random, 0, 6) + 1);
        int64_t most_rows = CLAMP(request->domain->small_elements / length, 1, 100);

        add_matrix(maker, next_parent(maker), SAMPLE_SHAPE,
                   random_between(&maker->random, 1, most_rows), length);
    }
}

/* For each dtype: tiny inputs, the longest row, and enough work for several tiles on every core. */
static void add_extremes(struct maker *maker)
{
    const struct domain *domain = maker->request->domain;

    EACH (const struct case_spec, parent, domain->typical) {
        int64_t rows = maker->element_limit * 2 / 3 / ROUND_SIZE | 1;

        add_matrix(maker, parent, SAMPLE_SHAPE, 1, 1);
        add_matrix(maker, parent, SAMPLE_SHAPE, 1, 7);
        add_matrix(maker, parent, SAMPLE_SHAPE, 53, 1021);
        add_matrix(maker, parent, SAMPLE_SHAPE, rows, ROUND_SIZE);
        add_matrix(maker, parent, SAMPLE_SHAPE, rows / 3 | 1, ROUND_SIZE - 3);
    }
    EACH (const struct case_spec, longest, domain->longest)
        sample_set_add(maker->set, longest, SAMPLE_SHAPE, random_next(&maker->random));
}

static int64_t round_up(int64_t size)
{
    return (size + ROUND_SIZE - 1) / ROUND_SIZE * ROUND_SIZE;
}

/* Rows, and shares of a core, that end just before, at and just after a tile. */
static void add_around_tile(struct maker *maker, const struct case_spec *parent, int64_t tile)
{
    int64_t block = CHIP_BLOCK_BYTES / (int64_t)dtype_size(case_main_tensor(parent)->dtype);
    int64_t cores = maker->request->chips[maker->turn++ % CHIP_COUNT]->vector_cores;
    const int64_t steps[] = {-block, -1, 0, 1, block};

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (tile + steps[i] > 0)
            add_matrix(maker, parent, SAMPLE_CONSTANT, 1 + (int64_t)i % 2, tile + steps[i]);
    add_matrix(maker, parent, SAMPLE_CONSTANT, 1, cores * tile + 1);
    add_matrix(maker, parent, SAMPLE_CONSTANT, cores, tile + block);
    add_matrix(maker, parent, SAMPLE_CONSTANT, round_up(cores * tile) / ROUND_SIZE + 1, ROUND_SIZE);
}

/* A tile is the most that a copy of the kernel moves at once, in any case of the parent's dtype. */
static void add_around_tiles(struct maker *maker, const struct case_spec *parent)
{
    const struct variant_request *request = maker->request;
    enum optim_dtype dtype = case_main_tensor(parent)->dtype;
    int64_t tiles[MAX_TILES] = {0}; /* by site kind and by whether it is a buffer's size */

    for (guint i = 0; i < MIN(LENGTH(request->evidence), request->domain->cases->len); i++) {
        const struct tensor *main =
            case_main_tensor(AT(request->domain->cases, struct case_spec, i));
        const struct evidence *evidence = AT(request->evidence, struct evidence, i);

        if (!main || dtype_size(main->dtype) != dtype_size(dtype))
            continue;
        EACH (const struct site_stats, site, evidence->sites)
            if (site->kind == SITE_COPY_IN || site->kind == SITE_COPY_OUT)
                tiles[site->kind == SITE_COPY_OUT] =
                    MAX(tiles[site->kind == SITE_COPY_OUT], site->max_bytes);
        EACH (const struct buffer_stats, buffer, evidence->buffers)
            if (buffer->copied_in || buffer->copied_out)
                tiles[2 + buffer->copied_out] =
                    MAX(tiles[2 + buffer->copied_out], buffer->slot_bytes);
    }
    for (int i = 0; i < MAX_TILES; i++) {
        bool repeated = tiles[i] == 0;

        for (int j = 0; j < i; j++)
            repeated |= tiles[j] == tiles[i];
        if (!repeated)
            add_around_tile(maker, parent, MAX(tiles[i] / (int64_t)dtype_size(dtype), 1));
    }
}

/* A literal may be a length, a number of rows or a threshold on the whole size. */
static void add_around_literal(struct maker *maker, int64_t literal)
{
    const struct case_spec *parent = next_parent(maker);

    for (int64_t step = -1; step <= 1; step++)
        add_matrix(maker, parent, SAMPLE_CONSTANT, 1, literal + step);
    if (literal < ROUND_SIZE) {
        add_matrix(maker, parent, SAMPLE_CONSTANT, literal, literal > 128 ? 256 : 0);
        add_matrix(maker, parent, SAMPLE_CONSTANT, literal + 1, literal > 128 ? 256 : 0);
        return;
    }
    /* It is tried even beyond the user's sizes: that is where a threshold hides a path. */
    int64_t limit = maker->element_limit;

    maker->element_limit = MAX(limit, 1 << 24);
    add_matrix(maker, parent, SAMPLE_CONSTANT, round_up(literal) / ROUND_SIZE + 1, ROUND_SIZE);
    maker->element_limit = limit;
}

static void add_values(struct maker *maker)
{
    const struct domain *domain = maker->request->domain;

    for (guint i = 0; i < domain->typical->len; i++) {
        for (int again = 0; again < 2; again++)
            sample_set_add(maker->set, AT(domain->typical, struct case_spec, i), SAMPLE_FRESH,
                           random_next(&maker->random));
        for (int fill = FILL_RANDOM + 1; fill < (int)maker->request->fill_end; fill++)
            sample_set_add(maker->set, AT(domain->small, struct case_spec, i), SAMPLE_BOUNDARY,
                           random_next(&maker->random))
                ->fill = (enum fill)fill;
    }
}

void variants_add(struct sample_set *set, const struct variant_request *request)
{
    struct maker maker = {set, request, {request->seed}, .element_limit = SMALL_ELEMENTS};

    if (!request->domain->typical)
        return;
    EACH (const struct case_spec, spec, request->domain->cases)
        if (case_main_tensor(spec))
            maker.element_limit =
                MAX(maker.element_limit, 2 * shape_elements(case_main_tensor(spec)->shape));
    maker.element_limit = MIN(maker.element_limit, 1 << 23);
    maker.turn = (guint)(request->seed % request->domain->typical->len);
    add_nearby_shapes(&maker);
    add_extremes(&maker);
    EACH (const struct case_spec, parent, request->domain->typical)
        add_around_tiles(&maker, parent);
    for (guint i = 0; i < MIN(LENGTH(request->literals), MAX_LITERALS); i++)
        add_around_literal(&maker, *AT(request->literals, int64_t, i));
    add_values(&maker);
}

static int largest_first(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;

    return (first < second) - (first > second);
}

static void add_literal(GArray *literals, int64_t value)
{
    EACH (const int64_t, known, literals)
        if (*known == value)
            return;
    if (value > 2 && value <= 1 << 24)
        g_array_append_val(literals, value);
}

/* Also works out `a * b` and `a << b`, the usual ways to write a large size. */
static void add_line_literals(GArray *literals, const char *line)
{
    double previous = 0;
    char operation = 0;

    for (const char *at = line; *at && *at != '\n';) {
        if (!g_ascii_isdigit(*at)) {
            bool is_word = g_ascii_isalpha(*at) || *at == '_';

            if (!g_ascii_isspace(*at))
                operation = *at;
            for (at++; is_word && (g_ascii_isalnum(*at) || *at == '_');)
                at++;
            previous *= !is_word;
            continue;
        }
        char *end = NULL;
        double value = (double)g_ascii_strtoull(at, &end, 0);

        add_literal(literals, (int64_t)MIN(value, 0x1p62));
        if (previous > 0 && (operation == '*' || (operation == '<' && value < 32)))
            value = previous * (operation == '*' ? value : (double)(1U << (int)value));
        add_literal(literals, (int64_t)MIN(value, 0x1p62));
        previous = value;
        for (at = MAX(end, at + 1); g_ascii_isalnum(*at);)
            at++;
    }
}

void variants_add_literals(GArray **literals, const char *patch)
{
    if (!*literals)
        *literals = g_array_new(FALSE, TRUE, sizeof(int64_t));
    guint first = (*literals)->len;

    for (const char *line = patch; line; line = strchr(line + 1, '\n'))
        if (g_str_has_prefix(line, "\n+") && !g_str_has_prefix(line, "\n+++ "))
            add_line_literals(*literals, line + 2);
    if (first < (*literals)->len)
        qsort(AT(*literals, int64_t, first), (*literals)->len - first, sizeof(int64_t),
              largest_first);
}
