#include "rewrites/vectorise/choose.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/vectorise/cost.h"
#include "rewrites/vectorise/legality.h"
#include "rewrites/vectorise/writer.h"

enum { DEEPEST_INNER_AXIS = 3, MAX_DEPTH = 6, MOST_CALLS = 200, MOST_ROUNDS = 6 };

/* A nest must promise to take less than this share of its time. */
static const double WORTHWHILE = 0.8;
/* A loop that is this slight may still matter once the others are fast. */
static const double SLIGHTEST_SHARE = 0.0005;

struct chooser {
    const struct kernel *kernel;
    const struct tile_room *room;
    bool with_blocks;
    GPtrArray *nests;
    GHashTable *gains; /* function to double *, of those that have been looked at */
};

double loop_share(const struct subject *subject, const struct syntax *loop)
{
    g_auto(LoopTurn) turn = turn_of(loop);
    double largest = 0;

    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        double busy_us = 0;

        EACH (const struct site_stats, site, evidence->sites) {
            bool is_inside = false;

            for (guint j = 0; j < turn.roots->len; j++) {
                const struct syntax *root = turn.roots->pdata[j];

                is_inside |= g_strcmp0(root->file->path, site->at.file) == 0 &&
                             root->line <= site->at.line && site->at.line <= root->last_line;
            }
            if (is_inside && (site->kind == SITE_SCALAR_GM || site->kind == SITE_SCALAR_UB))
                busy_us += site->busy_us;
        }
        if (busy_us / evidence->mean_core_us > largest)
            largest = busy_us / evidence->mean_core_us;
    }
    return largest;
}

static bool is_worth_a_look(const struct chooser *chooser, const struct counting *counting)
{
    g_autoptr(GArray) accesses = loop_accesses(counting->loop);

    if (!accesses || !tile_room_serves(chooser->room, counting->loop) ||
        !loop_is_plain(counting->loop) ||
        (counting->unrolled && !loop_is_plain(counting->unrolled)))
        return false;
    return !chooser->kernel->subject->evidence_count ||
           loop_share(chooser->kernel->subject,
                      counting->unrolled ? counting->unrolled : counting->loop) >= SLIGHTEST_SHARE;
}

/* How deep they go, as far as that matters. */
static int loops_within(const struct syntax *code, int *calls_left)
{
    int deepest = 0;

    if (code->kind == SYNTAX_CALL && code->symbol && code->symbol->declaration->body &&
        --*calls_left > 0)
        deepest = loops_within(code->symbol->declaration->body, calls_left);
    for (size_t i = 0; i < code->children.count && deepest < DEEPEST_INNER_AXIS; i++) {
        int depth = loops_within(code->children.items[i], calls_left);

        deepest = MAX(deepest, depth);
    }
    return MIN(deepest + (code->kind == SYNTAX_FOR), DEEPEST_INNER_AXIS);
}

static bool has_room(const struct chooser *chooser, const struct nest *nest)
{
    return !chooser->room->is_closed || !script_of(nest, &chooser->kernel->names, 0).parts;
}

static struct nest *best_nest(const struct chooser *chooser, const struct syntax *loop)
{
    struct counting counting;
    struct nest *best = NULL;

    if (!counting_of(loop, &counting) || !is_worth_a_look(chooser, &counting))
        return NULL;
    /* The top loop of a kernel that runs on one core is better shared among many. */
    bool is_top =
        !syntax_repeating_loop(loop) && !kernel_has_call(chooser->kernel->source, "GetBlockIdx");
    int deepest =
        chooser->with_blocks && !is_top ? loops_within(loop->body, &(int){MOST_CALLS}) : 0;
    double before = scalar_cycles(chooser->kernel, loop);

    for (int way = 1; way < 2 * (deepest + 1); way++) {
        struct nest *nest = nest_read(chooser->kernel, loop, (struct nesting){way / 2, way % 2});
        double after =
            nest && nest_is_legal(nest) && has_room(chooser, nest) ? nest_cycles(nest) : before;

        if (nest && after < WORTHWHILE * before && (!best || before - after > best->gain)) {
            nest->gain = before - after;
            nest_free(best);
            best = nest;
        } else {
            nest_free(nest);
        }
    }
    return best;
}

static double choose_in(struct chooser *chooser, const struct syntax *code, int depth);

static double choose_in_function(struct chooser *chooser, const struct symbol *function, int depth)
{
    double *gain = g_hash_table_lookup(chooser->gains, function);

    if (!gain) {
        gain = g_new0(double, 1);
        g_hash_table_insert(chooser->gains, (void *)function, gain);
        *gain = depth < MAX_DEPTH ? choose_in(chooser, function->declaration->body, depth + 1) : 0;
    }
    return *gain;
}

/* Yields the gain. A loop is taken whole if that gains more than what is inside it would. */
static double choose_in(struct chooser *chooser, const struct syntax *code, int depth)
{
    double gain = 0;

    if (!code || !syntax_is_live(code) || is_unrolled_part(code))
        return 0;
    for (size_t i = 0; i < code->children.count; i++)
        gain += choose_in(chooser, code->children.items[i], depth);
    if (code->kind == SYNTAX_CALL && code->symbol)
        return gain + choose_in_function(chooser, code->symbol, depth);
    if (!syntax_is_loop(code))
        return gain;
    struct nest *nest = best_nest(chooser, code);

    gain *= likely_turns(chooser->kernel, code);
    if (!nest || nest->gain <= gain) {
        nest_free(nest);
        return gain;
    }
    g_ptr_array_add(chooser->nests, nest);
    return nest->gain;
}

/* All nests share the same tiles, so none may run inside another. */
static void drop_inner_nests(GPtrArray *nests)
{
    for (guint i = nests->len; i-- > 0;) {
        const struct nest *outer = nests->pdata[i];
        g_auto(LoopTurn) turn = turn_of(outer->counting.loop);

        for (guint j = nests->len; j-- > 0;) {
            const struct nest *nest = nests->pdata[j];

            if (nest != outer && turn_contains(&turn, nest->counting.loop)) {
                g_ptr_array_remove_index(nests, j);
                i -= j < i;
            }
        }
    }
}

static int by_place(const void *a, const void *b)
{
    size_t first = (*(struct nest *const *)a)->counting.loop->order;
    size_t second = (*(struct nest *const *)b)->counting.loop->order;

    return (first > second) - (first < second);
}

GPtrArray *choose_nests(struct kernel *kernel, const struct tile_room *room, bool with_blocks)
{
    struct syntax_list functions = source_nodes(kernel->source, SYNTAX_FUNCTION);
    GPtrArray *nests = g_ptr_array_new_with_free_func((GDestroyNotify)nest_free);

    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autoptr(GHashTable) gains = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        struct chooser chooser = {kernel, room, with_blocks, nests, gains};

        for (size_t i = 0; i < functions.count; i++)
            if (functions.items[i]->symbol->owner == room->owner)
                choose_in_function(&chooser, functions.items[i]->symbol, 0);
        drop_inner_nests(nests);
        uint64_t mixed = mixed_memory(kernel, nests);

        if (!mixed)
            break;
        kernel->scalar_only |= mixed;
        g_ptr_array_set_size(nests, 0);
    }
    g_ptr_array_sort(nests, by_place);
    return nests;
}
