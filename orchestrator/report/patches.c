/* The patches that a simulated run leaves for a card to judge. */
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

static struct text say_how_to_try(const struct run *run, const struct offered_patch *patch)
{
    return SAY(run_kept_count(run) > 0 ? "offer.apply_and_try" : "offer.try",
               WITH("op", "%s", say_argument(run->op)),
               WITH("run", "%s", run->is_superseded ? internf(" --run %d", run->number) : ""),
               WITH("file", "%s", say_argument(patch->file)));
}

void add_patch_offers(struct document *document, const struct run *run)
{
    EACH (const struct offered_patch, patch, run->patches)
        if (patch->file)
            add_paragraph(document,
                          say_then(SAY("offer.line", WITH_TEXT("title", patch->plan.title)),
                                   say_how_to_try(run, patch)));
}

void add_withheld_patches(struct document *document, const struct run *run)
{
    EACH (const struct offered_patch, patch, run->patches)
        if (!patch->file)
            add_paragraph(document, SAY("offer.withheld", WITH_TEXT("title", patch->plan.title),
                                        WITH_TEXT("why", say_at(patch->at, patch->detail))));
}

void add_patches(struct document *document, const struct run *run)
{
    add_withheld_patches(document, run);
    EACH (const struct offered_patch, patch, run->patches) {
        if (!patch->file)
            continue;
        add_heading(document, 3, SAY("offer.heading", WITH_TEXT("title", patch->plan.title)));
        add_bullet(document, say_labelled("label.hypothesis", patch->plan.hypothesis));
        add_bullet(document, say_labelled("label.change", patch->plan.change));
        add_bullet(document, say_labelled("label.risk", patch->plan.risk));
        add_bullet(document,
                   say_labelled("label.precision",
                                SAY("offer.precision", WITH("count", "%d", patch->cases_passed))));
        add_bullet(document, say_labelled("label.performance", text_lookup("offer.performance")));
        add_bullet(document, say_how_to_try(run, patch));
    }
}
