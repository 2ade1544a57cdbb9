/* Rule 3.1: the TPipe is a member of the kernel's class. The gain is the compiler's, which no trace
 * shows, so it is never estimated. */
#include "checkers/check.h"
#include "checkers/facts/buffers.h"
#include "checkers/facts/elements.h"
#include "checkers/stages/checks.h"

/* A card's word counts first. Of the cases, the upper median; NaN if the pipes are not known. */
static double scalar_share(const struct subject *subject)
{
    double median = NAN;

    if (subject->card && !isnan(subject->card->pipe_share[PIPE_SCALAR]))
        return subject->card->pipe_share[PIPE_SCALAR];
    for (size_t i = 0; i < subject->evidence_count; i++) {
        double share = subject->evidence[i].pipe_us[PIPE_SCALAR] / subject->evidence[i].time_us;
        size_t at_least = 0;

        for (size_t j = 0; j < subject->evidence_count; j++)
            at_least +=
                subject->evidence[j].pipe_us[PIPE_SCALAR] / subject->evidence[j].time_us >= share;
        if (at_least * 2 >= subject->evidence_count)
            median = fmax(median, share);
    }
    return median;
}

/* Issuing a tile's calls takes as long as moving so few bytes. */
static bool has_only_tiny_tiles(const struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);
    bool has_tiles = false;

    EACH (const struct gm_copy, copy, copies) {
        int64_t bytes = gm_copy_fixed_bytes(copy);

        if (!syntax_repeating_loop(copy->call))
            continue;
        if (!bytes || (double)bytes > check_threshold(check, "tiny_tile_bytes"))
            return false;
        has_tiles = true;
    }
    return has_tiles;
}

/* In a kernel of element loops the scalar unit is the limit too, but those have to go first. */
static void report_member(struct check *check, const struct syntax *variable)
{
    struct blank name = WITH("name", "%s", variable->name);
    double share = scalar_share(check->subject);
    bool is_limit =
        isnan(share) ? has_only_tiny_tiles(check) : share >= check_threshold(check, "limit_share");
    struct text message = isnan(share)
                              ? MESSAGE(check, is_limit ? "tiny_tiles" : "member", name)
                              : MESSAGE(check, "run", name, WITH("percent", "%.0f", 100 * share));
    bool matters = is_limit && !is_element_kernel(check->subject);

    if (matters || !(share < check_threshold(check, "least_share")))
        report_place(check, variable, matters, message);
}

static enum verdict review_pipe_members(struct check *check)
{
    struct syntax_list variables = source_nodes(check->subject->source, SYNTAX_VARIABLE);
    enum verdict verdict = VERDICT_NOT_APPLICABLE;

    for (size_t i = 0; i < variables.count; i++) {
        const struct symbol *pipe = variables.items[i]->symbol;

        if (!pipe || pipe->type.kind != TYPE_PIPE)
            continue;
        verdict = VERDICT_CLEAN;
        if (is_member_pipe(pipe))
            report_member(check, variables.items[i]);
    }
    return verdict;
}

const struct check_type pipe_member_check = {"pipe_member", review_pipe_members,
                                             "member tiny_tiles run",
                                             "limit_share least_share tiny_tile_bytes"};
