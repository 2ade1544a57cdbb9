/* Offers all the passes that can be saved as one idea, and all that can be hoisted as another. */
#include "rewrites/peephole/peephole.h"

#include "rewrites/peephole/hoist.h"
#include "rewrites/peephole/savings.h"
#include "rewrites/support/offer.h"

#include <math.h>

struct proposal {
    const struct source_model *source;
    GArray *savings, *hoists; /* one of the two */
    GPtrArray *calls;         /* that are saved or hoisted */
    double share;
};

static void proposal_free(void *data)
{
    struct proposal *proposal = data;

    savings_free(proposal->savings);
    g_clear_pointer(&proposal->hoists, g_array_unref);
    g_ptr_array_unref(proposal->calls);
    g_free(proposal);
}

static struct plan make_plan(const char *topic, const struct proposal *proposal, struct text change)
{
    return (struct plan){
        .title = text_lookup(internf("rewrite.%s.title", topic)),
        .hypothesis =
            SAY(internf("rewrite.%s.%s", topic, isnan(proposal->share) ? "read" : "observed"),
                WITH("share", "%.0f", 100 * proposal->share)),
        .change = change,
        .risk = text_lookup(internf("rewrite.%s.risk", topic)),
    };
}

/* Adds the sentence about `places` (strings), if there are any. */
static struct text add_sentence(struct text change, const char *key, const GArray *places)
{
    if (!places)
        return change;
    return text_join(change, (struct text){{[LANGUAGE_EN] = " ", [LANGUAGE_ZH] = ""}},
                     SAY(key, WITH("places", "%s", strings_join(places, ", "))));
}

static const char *line_of(const struct syntax *call)
{
    g_autofree char *file = g_path_get_basename(call->file->path);

    return internf("%s:%d", file, call->line);
}

static bool render_savings(const struct idea *idea, const int64_t *values, GArray **changes,
                           struct plan *plan)
{
    static const char *const kinds[SAVING_KIND_COUNT] = {
        [SAVING_IDENTITY] = "rewrite.passes.identity", [SAVING_UNREAD] = "rewrite.passes.unread",
        [SAVING_FILL] = "rewrite.passes.fill",         [SAVING_PRODUCT] = "rewrite.passes.product",
        [SAVING_FACTORS] = "rewrite.passes.factors",   [SAVING_MOVE] = "rewrite.passes.move",
    };
    const struct proposal *proposal = idea->data;
    g_autoptr(Patch) patch = patch_new(proposal->source);
    struct text change = {0};

    (void)values;
    patch_prune_tensors(patch);
    for (enum saving_kind kind = 0; kind < SAVING_KIND_COUNT; kind++) {
        g_autoptr(GArray) places = NULL;

        EACH (const struct saving, saving, proposal->savings) {
            if (saving->kind != kind)
                continue;
            strings_add_once(&places, line_of(saving->spare));
            call_delete(patch, saving->spare);
            EACH (const struct new_call, call, saving->calls)
                call_write(patch, call);
        }
        change = add_sentence(change, kinds[kind], places);
    }
    *plan = make_plan("passes", proposal, change);
    return patch_finish(patch, changes);
}

static bool render_hoists(const struct idea *idea, const int64_t *values, GArray **changes,
                          struct plan *plan)
{
    const struct proposal *proposal = idea->data;
    g_autoptr(Patch) patch = patch_new(proposal->source);
    g_autoptr(GArray) fills = NULL;
    g_autoptr(GArray) others = NULL;

    (void)values;
    EACH (const struct hoist, hoist, proposal->hoists) {
        strings_add_once(hoist->kind == HOIST_TO_SETUP ? &fills : &others, line_of(hoist->call));
        hoist_write(patch, hoist);
    }
    struct text change = add_sentence((struct text){0}, "rewrite.hoist.setup", fills);

    *plan = make_plan("hoist", proposal, add_sentence(change, "rewrite.hoist.once", others));
    return patch_finish(patch, changes);
}

static void offer(GArray **ideas, const struct subject *subject, struct idea idea,
                  struct proposal proposal)
{
    proposal.source = subject->source;
    proposal.calls = g_ptr_array_new();
    EACH (const struct saving, saving, proposal.savings)
        g_ptr_array_add(proposal.calls, (void *)saving->spare);
    EACH (const struct hoist, hoist, proposal.hoists)
        g_ptr_array_add(proposal.calls, (void *)hoist->call);
    proposal.share = calls_time_share(subject, proposal.calls);
    idea.data = g_memdup2(&proposal, sizeof proposal);
    idea.free_data = proposal_free;
    if (proposal.calls->len && share_could_pass(proposal.share))
        idea_offer(ideas, &idea);
    else
        idea_clear(&idea);
}

void peephole_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(UbMap) map = ub_map_new(subject->source);

    (void)review;
    if (!map)
        return;
    offer(ideas, subject, (struct idea){"fewer-passes", "3.7", .render = render_savings},
          (struct proposal){.savings = savings_find(subject, map)});
    offer(ideas, subject, (struct idea){"hoist", "4.6", .render = render_hoists},
          (struct proposal){.hoists = hoists_find(subject, map)});
}
