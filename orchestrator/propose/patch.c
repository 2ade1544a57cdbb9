/* The proposer whose change is a user's diff. */
#include "orchestrator/propose/proposer.h"
#include "workspace/tree.h"

#include <math.h>

static bool propose_patch(const struct proposer *proposer, const struct brief *brief,
                          struct proposal *proposal, GError **err)
{
    const struct patch *patch = proposer->data;
    g_autofree char *name = g_filename_display_basename(patch->shown_as);

    *proposal = (struct proposal){
        .idea = internf("patch:%s", name),
        .plan.title = SAY("patch.title", WITH("file", "%s", name)),
        .plan.hypothesis = text_lookup("patch.hypothesis"),
        .plan.change = SAY("patch.change", WITH("file", "%s", name)),
        .plan.risk = text_lookup("patch.risk"),
        .expected_speedup = NAN,
        .best_speedup = NAN,
    };
    return tree_patch(brief->tree, patch->path, patch->shown_as, err);
}

struct proposer patch_proposer(const struct patch *patch)
{
    return (struct proposer){"patch", 1, propose_patch, .data = patch};
}
