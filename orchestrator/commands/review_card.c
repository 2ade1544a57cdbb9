/* optim review --from PATH: finds the operator in a card's profile. */
#include "orchestrator/commands/review.h"

#include <math.h>

/* Those that its launches may have in a profile, the likeliest first. */
static GArray *list_names(const struct session *session, const struct source_model *source)
{
    GArray *names = NULL;

    strings_add_once(&names, session->op.name);
    if (session->op.recipe.name)
        strings_add_once(&names, session->op.recipe.name);
    EACH (const struct launch, launch, source_launches(source))
        if (launch->entry)
            strings_add_once(&names, launch->entry->name);
    return names;
}

static struct card_counters counters_of(const struct kernel_summary *kernel)
{
    return (struct card_counters){
        .time_us = isnan(kernel->median_us) ? kernel->total_us / (double)kernel->launches
                                            : kernel->median_us,
        .block_dim = kernel->block_dim,
        .pipe_share = {[PIPE_SCALAR] = kernel->ratios[COUNTER_SCALAR],
                       [PIPE_VECTOR] = kernel->ratios[COUNTER_VECTOR],
                       [PIPE_LOAD] = kernel->ratios[COUNTER_LOAD],
                       [PIPE_STORE] = kernel->ratios[COUNTER_STORE]},
        .slowest_over_mean = kernel->replay.slowest_us / kernel->replay.mean_us,
        .bank_conflict_share = kernel->replay.conflicts,
    };
}

static void sum_up(struct profiled *profiled, const struct session *session, const char *path)
{
    const char *soc = session->project.config.soc; /* a profile does not name its chip */

    profiled->is_found = true;
    profiled->clues =
        bottleneck_clues(&profiled->profile, soc ? chip_find(soc, NULL)->vector_cores : 0);
    profiled->report = (struct profile_report){&profiled->profile, profiled->clues, session->rules,
                                               path, session->project.root};
    profiled->counters = counters_of(array_begin(profiled->profile.kernels));
}

bool review_read_profile(struct profiled *profiled, const struct session *session,
                         const struct source_model *source, const struct options *options,
                         GError **err)
{
    g_autoptr(GArray) names = list_names(session, source);
    g_auto(CardProfile) whole = {0};
    const char *root = session->project.root;

    EACH (const char *, name, names) {
        if (command_read_profile(&profiled->profile, options, *name, root, NULL)) {
            sum_up(profiled, session, options->from);
            return true;
        }
        card_profile_clear(&profiled->profile);
    }
    if (!command_read_profile(&whole, options, NULL, root, err))
        return false;
    const char *longest = AT(whole.kernels, struct kernel_summary, 0)->name;

    return !options->operand ||
           fail(err, STATUS_BAD_INPUT,
                "%s has no launch whose name or type holds %s; its leading kernel is %s. Give a "
                "profile of this operator, or leave out --from",
                options->from, strings_join(names, " or "), longest ? longest : "unnamed");
}

void profiled_clear(struct profiled *profiled)
{
    g_clear_pointer(&profiled->clues, g_array_unref);
    card_profile_clear(&profiled->profile);
}
