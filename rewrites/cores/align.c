/* A ceiling share whose end is clamped may be any larger, so it can have a grain of its own. */
#include "rewrites/cores/align.h"

#include "rewrites/cores/shares.h"
#include "rewrites/cores/split.h"
#include "rewrites/cores/stores.h"
#include "rewrites/support/offer.h"

#include <inttypes.h>

struct alignment {
    struct core_count count;
    struct algebra algebra;
    struct split split;
    int64_t grain;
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

void align_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autofree struct alignment *alignment = g_new0(struct alignment, 1);
    const struct split *split = &alignment->split;
    const struct deal *deal = &split->deals[0];
    if ((subject->evidence_count && !is_found(review)) ||
        !core_count_find(&alignment->count, subject->source) ||
        (alignment->count.is_fixed && alignment->count.value == 1) ||
        stores_scalars(subject->source) ||
        !split_find(&alignment->split, &alignment->algebra, &alignment->count, subject->source) ||
        split->deal_count != 1 || deal->kind != DEAL_CLAMPED || !split->counts_elements ||
        !split_may_grow(split))
        return;
    alignment->grain = gm_line_elements(subject->source);
    if (deal->rounding <= 0 || deal->rounding >= alignment->grain ||
        alignment->grain % deal->rounding != 0)
        return;

    struct idea idea = {.id = "align-shares", .rule = "2.2", .render = render, .free_data = g_free};
    idea.data = g_steal_pointer(&alignment);
    idea_offer(ideas, &idea);
}
