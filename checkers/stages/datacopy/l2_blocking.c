/* Rule 1.2: data is read again after L2 has lost it. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/core_split.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/facts/workload.h"

enum { MAX_LOOPS = 8 };

static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy)
{
    remedy->scenario.kind = SCENARIO_L2_HITS;
    EACH (const struct site_stats, site, evidence->sites) {
        struct culprit culprit = {.site = site, .message = "run"};

        culprit.bytes = habit_bytes(evidence, site, HABIT_EVICTED, &culprit.other);
        if (site->kind != SITE_COPY_IN || !culprit.bytes ||
            (double)culprit.bytes <
                check_threshold(check, "min_lost_share") * (double)evidence->gm_read_bytes)
            continue;
        remedy_add_share(remedy, site->at, (double)culprit.bytes / (double)site->bytes);
        APPEND(&remedy->culprits, &culprit);
    }
}

/* The loop that goes over the same tiles again, or NULL. `bytes` gets what a core loads in one of
 * its turns: not finite unless the source fixes it. */
static const struct syntax *repeating_pass(const struct gm_copy *copy, double *bytes)
{
    const struct syntax *loop = syntax_repeating_loop(copy->call);
    bool sweeps = false;

    *bytes = gm_copy_fixed_bytes(copy) ? (double)gm_copy_fixed_bytes(copy) : NAN;
    for (int depth = 0; loop && depth < MAX_LOOPS; depth++, loop = syntax_repeating_loop(loop)) {
        if (address_moves_in(copy->global, loop)) {
            sweeps = true;
            *bytes *= loop_turns(loop);
        } else if (sweeps && !(loop_turns(loop) < 2)) {
            return loop;
        }
    }
    return NULL;
}

static double launched_cores(const struct subject *subject)
{
    g_autoptr(GArray) counts = fixed_core_counts(subject->source);
    double cores = cores_available(subject);

    EACH (const struct fixed_number, count, counts)
        cores = fmin(cores, (double)count->value);
    return cores;
}

static bool is_loaded_in_another_loop(const struct gm_copy *copy, const GArray *copies)
{
    const struct syntax *loop = syntax_repeating_loop(copy->call);

    EACH (const struct gm_copy, other, loop ? copies : NULL)
        if (other->is_load &&
            is_same_global(syntax_base_symbol(other->global), syntax_base_symbol(copy->global)) &&
            syntax_repeating_loop(other->call) && syntax_repeating_loop(other->call) != loop)
            return true;
    return false;
}

static enum verdict read_source(struct check *check, const GArray *copies)
{
    double l2_bytes = (double)check->subject->chip->l2_bytes;
    bool is_open = uses_cube(check->subject->source);

    EACH (const struct gm_copy, copy, copies) {
        double bytes = 0;
        const struct syntax *pass = copy->is_load ? repeating_pass(copy, &bytes) : NULL;

        if (!pass || !isfinite(bytes)) {
            is_open = is_open || pass || (copy->is_load && is_loaded_in_another_loop(copy, copies));
            continue;
        }
        if (address_follows_core(copy->global))
            bytes *= launched_cores(check->subject);
        if (bytes > l2_bytes)
            check_report(check, syntax_location(pass), NAN,
                         MESSAGE(check, "passes", WITH("line", "%d", copy->call->line),
                                 WITH("bytes", "%s", text_bytes(bytes)),
                                 WITH("cores", "%.0f", launched_cores(check->subject)),
                                 WITH("l2", "%s", text_bytes(l2_bytes))));
    }
    return is_open ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type l2_blocking_check = {"l2_blocking", review, "run passes", "min_lost_share"};
