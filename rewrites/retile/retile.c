/* Offers to tile a stream anew, and chooses the values that are worth trying. */
#include "rewrites/retile/retile.h"

#include "rewrites/retile/writer.h"
#include "rewrites/support/footprint.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

enum {
    GOOD_COPY_BYTES = 16 * 1024, /* a copy gains little from being longer */
    LEAST_TILE_LENGTH = 256,
    LEAST_CORE_BYTES = 16 * 1024, /* of one tensor */
};
enum { KNOB_TILE_LENGTH, KNOB_CORE_LENGTH };

struct retiling {
    const struct subject *subject;
    const struct evidence *slowest; /* NULL in a static review */
    struct stream_shape *shape;
};

static void retiling_free(void *data)
{
    struct retiling *retiling = data;
    stream_shape_free(retiling->shape);
    g_free(retiling);
}

static int64_t longest_copy_bytes(const struct evidence *evidence)
{
    int64_t bytes = 0;
    EACH (const struct site_stats, site, evidence->sites) {
        if (site->kind == SITE_COPY_IN || site->kind == SITE_COPY_OUT)
            bytes = MAX(bytes, site->max_bytes);
    }
    return bytes;
}

static bool is_poorly_tiled(const struct evidence *evidence, const struct subject *subject)
{
    return evidence->block_dim < subject->chip->vector_cores ||
           longest_copy_bytes(evidence) < GOOD_COPY_BYTES;
}

static struct text hypothesis(const struct retiling *retiling)
{
    struct blank split = WITH("split", "%s", syntax_summary(retiling->shape->split));
    const struct evidence *slowest = retiling->slowest;
    if (!slowest)
        return SAY("rewrite.retile.read", split);
    return SAY("rewrite.retile.observed", split, WITH("used", "%d", slowest->block_dim),
               WITH("cores", "%d", retiling->subject->chip->vector_cores),
               WITH("copy", "%s", text_bytes((double)longest_copy_bytes(slowest))));
}

static struct plan make_plan(const struct retiling *retiling, int64_t tile, int64_t core_length)
{
    struct text change =
        SAY("rewrite.retile.change", WITH("tile", "%" PRId64, tile),
            WITH("ub", "%s", text_bytes((double)tile * retiling->shape->bytes_per_element)));
    if (retiling->shape->has_older_chip)
        change = SAY("rewrite.retile.change_older", WITH_TEXT("change", change));
    if (core_length)
        change = SAY("rewrite.retile.change_cores", WITH_TEXT("tiles", change),
                     WITH("limit", "%" PRId64, retiling->shape->cores.value),
                     WITH("least", "%" PRId64, core_length));
    return (struct plan){
        .title = text_lookup(core_length ? "rewrite.retile.title_cores" : "rewrite.retile.title"),
        .hypothesis = hypothesis(retiling),
        .change = change,
        .risk = text_lookup("rewrite.retile.risk"),
    };
}

/* The type that the code keeps its share in, unless that is too narrow or unknown. */
static const char *length_type(const struct stream_shape *shape)
{
    static const char wide[] = "uint32_t int32_t int64_t uint64_t size_t int";
    const char *name =
        syntax_type(target_of(shape->share_value ? shape->share_value : shape->split)).name;
    return name_is_in(name, wide) ? name : "int64_t";
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct retiling *retiling = idea->data;
    const struct stream_shape *shape = retiling->shape;
    int64_t core_length = idea->knob_count > KNOB_CORE_LENGTH ? values[KNOB_CORE_LENGTH] : 0;
    g_autoptr(Patch) patch = patch_new(shape->model);
    struct writer writer = {
        .shape = shape,
        .before = shape->before,
        .after = shape->after,
        .patch = patch,
        .library = style_library(shape->loop->file),
        .type = length_type(shape),
    };
    *plan = make_plan(retiling, values[KNOB_TILE_LENGTH], core_length);
    return write_share(&writer) && write_loop(&writer, values[KNOB_TILE_LENGTH]) &&
           write_host(&writer, core_length) && patch_finish(patch, changes);
}

/* Powers of two: the largest that fits, up to a copy of good length, and its neighbours. */
static void add_tile_knob(struct idea *idea, const struct retiling *retiling)
{
    const struct stream_shape *shape = retiling->shape;
    double room =
        (double)footprint_limit(shape->model, retiling->subject->chip) / shape->bytes_per_element;
    int64_t guess = GOOD_COPY_BYTES / shape->element_bytes.least;
    while ((double)guess > room)
        guess /= 2;
    int64_t lengths[] = {guess, guess / 2, guess * 2};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        if (lengths[i] < LEAST_TILE_LENGTH || (double)lengths[i] > room)
            lengths[i] = 0;
    }
    idea_add_knob(idea, "tile length", lengths, G_N_ELEMENTS(lengths));
}

void retile_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    struct retiling retiling = {subject, hopeful_case(subject, is_poorly_tiled), NULL};
    (void)review;
    if (subject->evidence_count && !retiling.slowest)
        return;
    retiling.shape = stream_shape_find(subject->source);
    if (!retiling.shape)
        return;

    bool raises_cores = retiling.shape->cores.is_fixed;
    bool adds_cores = raises_cores && retiling.shape->cores.value < subject->chip->vector_cores;
    struct idea idea = {
        .id = "retile",
        .rule = adds_cores ? "1.1" : "1.5",
        .second_rule = adds_cores ? "1.5" : NULL,
        .render = render,
        .data = g_memdup2(&retiling, sizeof retiling),
        .free_data = retiling_free,
    };
    add_tile_knob(&idea, &retiling);
    if (raises_cores) {
        int64_t length = LEAST_CORE_BYTES / retiling.shape->element_bytes.least;
        const int64_t lengths[] = {length, length * 2, length / 4};
        idea_add_knob(&idea, "least length for a core", lengths, G_N_ELEMENTS(lengths));
    }
    idea_offer(ideas, &idea);
}
