/* Rule 4.1: a core stores values to GM, only to load them again. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/round_trips.h"

/* The part of a store that nobody but the core itself ever sees. */
static int64_t passing_bytes(const struct check *check, const struct evidence *evidence,
                             const struct site_stats *store)
{
    struct gm_copy copy;
    bool is_workspace = copy_of_site(check, store, &copy) && address_is_workspace(copy.global);
    int64_t bytes = 0;

    EACH (const struct habit, habit, evidence->habits)
        if (habit->kind == (is_workspace ? HABIT_PARKED : HABIT_REPLACED) &&
            is_same_place(habit->other, store->at))
            bytes += habit->bytes;
    return MIN(bytes, store->bytes);
}

/* Where queues order all that happens in UB, the kernel's own flags are only there to make a store
 * land before it is loaded. */
static void drop_waits_for_stores(const struct evidence *evidence, struct remedy *remedy)
{
    g_autoptr(GArray) read_backs = sites_of_kind(evidence, SITE_SCALAR_UB);

    if (read_backs || !evidence->buffers)
        return;
    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if ((buffer->copied_in || buffer->copied_out) && !buffer->is_queue)
            return;
    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == SITE_SYNC && name_is_in(site->api, "WaitFlag"))
            remedy_add_share(remedy, site->at, 0);
}

/* What fits UB is neither stored nor loaded after the fix. What does not fit is worked out again
 * from its input, whose load takes the place of its own. */
static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy)
{
    double least = check_threshold(check, "min_share") * (double)heaviest_copy(evidence)->bytes;
    bool fits = false;

    remedy->scenario.kind = SCENARIO_RARER_LINES;
    EACH (const struct site_stats, site, evidence->sites) {
        struct culprit load = {.site = site, .message = "run"};

        load.bytes = habit_bytes(evidence, site, HABIT_PARKED, &load.other);
        if (site->kind != SITE_COPY_IN || (double)load.bytes < least)
            continue;
        fits = true;
        remedy_add_share(remedy, site->at, 1 - (double)load.bytes / (double)site->bytes);
        APPEND(&remedy->culprits, &load);
    }
    EACH (const struct site_stats, site, evidence->sites) {
        int64_t bytes = site->kind == SITE_COPY_OUT ? passing_bytes(check, evidence, site) : 0;

        if ((double)bytes < least)
            continue;
        remedy_add_share(remedy, site->at, 1 - (double)bytes / (double)site->bytes);
        if (!fits)
            APPEND(&remedy->culprits,
                   (&(struct culprit){.site = site, .message = "replaced", .bytes = bytes}));
    }
    drop_waits_for_stores(evidence, remedy);
}

static bool loads_what_it_stores(const GArray *copies)
{
    EACH (const struct gm_copy, store, copies)
        EACH (const struct gm_copy, load, store->is_load ? NULL : copies)
            if (load->is_load &&
                (is_same_global(syntax_base_symbol(load->global),
                                syntax_base_symbol(store->global)) ||
                 !address_binding(load->global) || address_is_workspace(load->global)))
                return true;
    return false;
}

static enum verdict read_source(struct check *check, const GArray *copies)
{
    g_autoptr(GArray) trips = round_trips(check->subject->source, copies);

    EACH (const struct round_trip, trip, trips) {
        double bytes = (double)gm_copy_most_bytes(trip->load);

        if (bytes == 0 || bytes >= check_threshold(check, "min_bytes"))
            check_report(check, syntax_location(trip->load->call), NAN,
                         MESSAGE(check, "trip", WITH("api", "%s", trip->load->call->name),
                                 WITH("tensor", "%s", syntax_summary(trip->load->global)),
                                 WITH("line", "%d", trip->store->call->line)));
    }
    return loads_what_it_stores(copies) ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type parked_values_check = {"parked_values", review, "run replaced trip",
                                               "min_share min_bytes"};
