/* A ceiling share whose end is clamped may be any larger, so it can have a grain of its own. For
 * big and small cores, see grain.h. */
#include "rewrites/cores/align.h"

#include "rewrites/cores/grain.h"
#include "rewrites/cores/shares.h"
#include "rewrites/cores/split.h"
#include "rewrites/cores/stores.h"
#include "rewrites/support/offer.h"

#include <inttypes.h>

struct alignment {
    struct core_count count;
    struct algebra algebra;
    struct split split;
    int64_t grain; /* 0 for big and small cores */
    struct uneven_split uneven;
};

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    (void)values;
    const struct alignment *alignment = idea->data;
    const struct syntax *share = alignment->split.deals[0].at;
    struct blank written = WITH("share", "%s", syntax_summary(share));
    g_autoptr(Patch) patch = patch_new(share->file->model);
    *plan = (struct plan){
        .title = text_lookup("rewrite.align.title"),
        .hypothesis = SAY("rewrite.align.read", written),
        .change = SAY("rewrite.align.change", written, WITH("grain", "%" PRId64, alignment->grain)),
        .risk = text_lookup("rewrite.align.risk"),
    };
    if (!alignment->grain) {
        plan->change = SAY("rewrite.align.change_uneven", written);
        plan->risk = text_lookup("rewrite.align.risk_uneven");
        return uneven_split_align(patch, &alignment->uneven) && patch_finish(patch, changes);
    }
    return share_round(patch, share, alignment->grain, SHARES_FILL_GM_LINES) &&
           patch_finish(patch, changes);
}

static bool is_found(const struct review *review)
{
    EACH (const struct finding, finding, review->findings) {
        if (g_str_equal(finding->rule, "2.2"))
            return true;
    }
    return false;
}

static bool find_grain(struct alignment *alignment)
{
    const struct deal *deal = &alignment->split.deals[0];
    alignment->grain = gm_line_elements(deal->at->file->model);
    return deal->kind == DEAL_CLAMPED && alignment->split.counts_elements && deal->rounding > 0 &&
           deal->rounding < alignment->grain && alignment->grain % deal->rounding == 0;
}

void align_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autofree struct alignment *alignment = g_new0(struct alignment, 1);
    const struct split *split = &alignment->split;
    if ((subject->evidence_count && !is_found(review)) ||
        !core_count_find(&alignment->count, subject->source) ||
        (alignment->count.is_fixed && alignment->count.value == 1) ||
        stores_scalars(subject->source) ||
        !split_find(&alignment->split, &alignment->algebra, &alignment->count, subject->source) ||
        split->deal_count != 1 || !split_may_grow(split) ||
        (!uneven_split_find(&alignment->uneven, split) && !find_grain(alignment)))
        return;

    struct idea idea = {.id = "align-shares", .rule = "2.2", .render = render, .free_data = g_free};
    idea.data = g_steal_pointer(&alignment);
    idea_offer(ideas, &idea);
}
