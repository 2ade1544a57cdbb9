#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/cube.h"
#include "checkers/facts/elements.h"
#include "checkers/gain.h"

#define MAIN_COPY_SHARE 0.25 /* of the heaviest copy's bytes */
#define IDLE_PIPE_SHARE 0.2  /* of a kernel's time on a card */

void remedy_add_share(struct remedy *remedy, struct location at, double share)
{
    share = CLAMP(share, 0, 1);
    if (lines_add(&remedy->scenario.lines, at))
        APPEND(&remedy->scenario.shares, &share);
}

static void remedy_clear(struct remedy *remedy)
{
    g_clear_pointer(&remedy->culprits, g_array_unref);
    record_clear(&scenario_type, &remedy->scenario);
}

static double remedy_speedup(const struct check *check, const struct evidence *evidence,
                             const void *context)
{
    const struct traffic_rule *rule = context;
    struct remedy remedy = {0};

    if (heaviest_copy(evidence) && !is_element_case(evidence))
        rule->prescribe(check, evidence, &remedy);

    double speedup = remedy.culprits ? what_if(check, evidence, remedy.scenario) : 1;

    remedy_clear(&remedy);
    return speedup;
}

static int compare_culprits(const void *left, const void *right)
{
    const struct culprit *a = left, *b = right;

    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return (int)a->site->kind - (int)b->site->kind;
}

static void report_culprit(struct check *check, const struct prospect *prospect,
                           const struct culprit *culprit)
{
    const struct site_stats *site = culprit->site;
    const struct evidence *run = prospect->best;
    double percent = 100 * (double)culprit->bytes / (double)MAX(site->bytes, 1);

    check_report(
        check, site->at, prospect->speedup,
        MESSAGE(
            check, culprit->message, WITH("api", "%s", site->api),
            WITH("calls", "%" G_GINT64_FORMAT, site->calls),
            WITH("size", "%s", text_bytes(site_mean_bytes(site))),
            WITH("bytes", "%s", text_bytes((double)culprit->bytes)),
            WITH("percent", "%.0f", percent), WITH("line", "%d", culprit->other.line),
            WITH("traffic", "%s", text_bytes((double)(run->gm_read_bytes + run->gm_written_bytes))),
            WITH("l2", "%s", text_bytes((double)check->subject->chip->l2_bytes)),
            WITH("busy_us", "%.1f", site->busy_us), WITH("time_us", "%.1f", run->time_us),
            WITH("cores", "%d", run->cores_busy), WITH("case", "%zu", prospect->best_index)));
}

static enum verdict review_runs(struct check *check, const struct traffic_rule *rule)
{
    struct prospect prospect = prospect_of(check, remedy_speedup, rule);
    struct remedy remedy = {0};

    if (prospect.speedup <= 1)
        return VERDICT_CLEAN;
    rule->prescribe(check, prospect.best, &remedy);
    if (remedy.culprits)
        g_array_sort(remedy.culprits, compare_culprits);
    EACH (const struct culprit, culprit, remedy.culprits)
        report_culprit(check, &prospect, culprit);
    remedy_clear(&remedy);
    return VERDICT_CLEAN;
}

static bool card_shows_idle_copies(const struct card_counters *card)
{
    return card && card->pipe_share[PIPE_LOAD] + card->pipe_share[PIPE_STORE] < IDLE_PIPE_SHARE;
}

enum verdict review_traffic(struct check *check, const struct traffic_rule *rule)
{
    const struct subject *subject = check->subject;

    for (size_t i = 0; i < subject->evidence_count; i++)
        if (heaviest_copy(&subject->evidence[i]))
            return review_runs(check, rule);

    g_autoptr(GArray) copies = gm_copies(subject);

    /* A matmul copies inside the library. */
    if (!copies || subject->evidence_count)
        return uses_cube(subject->source) ? VERDICT_UNKNOWN : VERDICT_NOT_APPLICABLE;
    if (is_element_kernel(subject))
        return VERDICT_NOT_APPLICABLE;
    return card_shows_idle_copies(subject->card) ? VERDICT_CLEAN : rule->read(check, copies);
}

int64_t habit_bytes(const struct evidence *evidence, const struct site_stats *site,
                    enum habit_kind kind, struct location *other)
{
    g_autoptr(GArray) habits = habits_of_kind(evidence, kind);
    int64_t bytes = 0;

    EACH (const struct habit, habit, habits) {
        if (!is_same_place(habit->at, site->at))
            continue;
        if (other && !bytes)
            *other = habit->other;
        bytes += habit->bytes;
    }
    return MIN(bytes, site->bytes);
}

bool is_main_copy(const struct evidence *evidence, const struct site_stats *site)
{
    return site_is_gm_copy(site) &&
           (double)site->bytes >= MAIN_COPY_SHARE * (double)heaviest_copy(evidence)->bytes;
}

bool copy_of_site(const struct check *check, const struct site_stats *site, struct gm_copy *copy)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);
    const struct syntax *call = site_call(check, site);

    EACH (const struct gm_copy, each, copies) {
        if (each->call == call) {
            *copy = *each;
            return true;
        }
    }
    return false;
}

bool may_be_sideline(const struct check *check)
{
    g_autoptr(GArray) accesses = looped_accesses(check->subject->source);
    return accesses || uses_cube(check->subject->source);
}
