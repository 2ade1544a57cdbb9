/* Offers one idea for all such loops. They need no tiles, so they may be in any function, and in a
 * kernel that leaves no UB free. */
#include "rewrites/vectorise/in_place.h"

#include "checkers/facts/branches.h"
#include "rewrites/support/offer.h"
#include "rewrites/vectorise/form.h"
#include "rewrites/vectorise/in_place_loop.h"

/* Buffers of a pool, or of a pipe that is reset, share their bytes with others. */
#define SHARING_CALLS "InitBufPool Reset SetAddr"

/* A loop that takes less of a core's time in every case is left as it is. */
static const double LEAST_SHARE = 0.005;

/* A loop that the source keeps shorter than this is as fast as a call. */
enum { LEAST_TURNS = 16 };

struct in_place {
    const struct subject *subject;
    GPtrArray *loops;
};

static void in_place_free(void *data)
{
    struct in_place *in_place = data;

    g_ptr_array_unref(in_place->loops);
    g_free(in_place);
}

static bool replace_loop(struct replacer *replacer, const struct syntax *loop)
{
    struct counting counting;
    int64_t most = 0;

    if (!function_of(loop) || !syntax_is_kernel(loop) || loop->in_macro ||
        loop->parent->kind != SYNTAX_BLOCK || !counts_from_zero(loop, loop, &counting) ||
        has_conditional_text(loop) || start_with_pragma(loop) < loop->start)
        return false;
    return replace_bit_tests(replacer, &counting) ||
           (!(flow_upper_bound(counting.limit, &most) && most < LEAST_TURNS) &&
            replace_stores(replacer, &counting));
}

/* Leaves in `loops` those that it has replaced. */
static bool replace_loops(const struct subject *subject, GPtrArray *loops, GArray **changes)
{
    g_autoptr(Patch) patch = patch_new(subject->source);
    g_autoptr(GHashTable) reserves = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) shortened = g_ptr_array_new();
    struct replacer replacer = {subject, .patch = patch, .shortened = shortened,
                                .reserves = reserves};

    memories_read(&replacer.memories, subject->source);
    for (guint i = 0; i < loops->len;) {
        if (replace_loop(&replacer, loops->pdata[i]))
            i++;
        else
            g_ptr_array_remove_index(loops, i);
    }
    memories_clear(&replacer.memories);
    return loops->len && patch_finish(patch, changes);
}

static struct plan make_plan(const struct subject *subject, const GPtrArray *replaced)
{
    g_autoptr(GArray) places = NULL;
    double share = 0;

    for (guint i = 0; i < replaced->len; i++) {
        const struct syntax *loop = replaced->pdata[i];
        bool names_file =
            i == 0 || ((const struct syntax *)replaced->pdata[i - 1])->file != loop->file;

        strings_add(&places, internf("%s%s%d", names_file ? loop->file->path : "",
                                     names_file ? ":" : "", loop->line));
        share += loop_share(subject, loop);
    }
    struct blank loops = WITH("loops", "%s", strings_join(places, ", "));

    return (struct plan){
        .title = text_lookup("rewrite.single_calls.title"),
        .hypothesis = subject->evidence_count ? SAY("rewrite.vectorise.observed", loops,
                                                    WITH("share", "%.0f", 100 * MIN(share, 1)))
                                              : SAY("rewrite.vectorise.read", loops),
        .change = SAY("rewrite.vectorise.change_in_place", loops),
        .risk = text_lookup("rewrite.single_calls.risk"),
    };
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct in_place *in_place = idea->data;
    g_autoptr(GPtrArray) loops = g_ptr_array_copy(in_place->loops, NULL, NULL);

    (void)values;
    if (!replace_loops(in_place->subject, loops, changes))
        return false;
    *plan = make_plan(in_place->subject, loops);
    return true;
}

void in_place_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    struct syntax_list loops = source_nodes(subject->source, SYNTAX_FOR);

    (void)review;
    if (!may_add_vector_calls(subject->source) || kernel_has_call(subject->source, SHARING_CALLS) ||
        is_named_in_other_branch(subject->source, SHARING_CALLS))
        return;
    struct in_place in_place = {subject, g_ptr_array_new()};

    for (size_t i = 0; i < loops.count; i++) {
        g_autoptr(GArray) accesses =
            syntax_is_kernel(loops.items[i]) ? loop_accesses(loops.items[i]) : NULL;

        if (accesses &&
            (!subject->evidence_count || loop_share(subject, loops.items[i]) >= LEAST_SHARE))
            g_ptr_array_add(in_place.loops, (void *)loops.items[i]);
    }
    idea_offer(ideas, &(struct idea){.id = "single-calls",
                                     .rule = "3.6",
                                     .second_rule = "2.5",
                                     .render = render,
                                     .data = g_memdup2(&in_place, sizeof in_place),
                                     .free_data = in_place_free});
}
