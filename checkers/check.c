/* The table of checks, and how what they see becomes a finding. */
#include "checkers/check.h"

#include "checkers/guards/checks.h"
#include "checkers/stages/checks.h"

#include <string.h>

enum { PLACES_NAMED = 5 };

static const struct check_type *const *const check_lists[] = {
    tiling_checks, datacopy_checks, api_checks, buffer_checks, cube_checks, guard_checks};

const struct check_type *check_type_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(check_lists); i++)
        for (const struct check_type *const *type = check_lists[i]; *type; type++)
            if (g_strcmp0((*type)->name, name) == 0)
                return *type;
    return NULL;
}

double check_threshold(const struct check *check, const char *name)
{
    return rule_threshold(check->rule, name);
}

void check_report(struct check *check, struct location at, double speedup, struct text message)
{
    struct sighting sighting = {.at = at, .message = message, .speedup = speedup};
    APPEND(&check->sightings, &sighting);
}

void check_report_minor(struct check *check, struct location at, struct text message)
{
    struct sighting sighting = {.at = at, .message = message, .speedup = NAN, .is_minor = true};
    APPEND(&check->sightings, &sighting);
}

void check_breach(struct check *check, struct location at, struct identity identity,
                  struct text message)
{
    struct sighting sighting = {at, message, NAN, .identity = identity};
    APPEND(&check->sightings, &sighting);
}

const char *place_name(struct location at)
{
    const char *slash = strrchr(at.file, '/');
    return at.line ? internf("%s:%d", slash ? slash + 1 : at.file, at.line) : at.file;
}

/* "Also at a.cpp:7, a.cpp:9.", or no text if every sighting is at the first one's line. */
static struct text other_places(const GArray *sightings)
{
    g_autoptr(GArray) places = NULL;

    EACH (const struct sighting, sighting, sightings)
        if (sighting->at.file)
            strings_add_once(&places, place_name(sighting->at));
    if (LENGTH(places) < 2)
        return (struct text){0};
    g_array_remove_index(places, 0);
    guint count = places->len;
    g_array_set_size(places, MIN(count, PLACES_NAMED));
    return SAY(count > PLACES_NAMED ? "review.also_many" : "review.also",
               WITH("places", "%s", strings_join(places, ", ")), WITH("count", "%u", count));
}

struct finding check_fold(const struct check *check)
{
    const struct sighting *first = AT(check->sightings, struct sighting, 0);
    bool is_minor = true;

    EACH (const struct sighting, sighting, check->sightings)
        is_minor = is_minor && sighting->is_minor;
    return (struct finding){
        .rule = check->rule->id,
        .at = first->at,
        .title = check->rule->title,
        .message =
            text_join(first->message, (struct text){{" ", ""}}, other_places(check->sightings)),
        .advice = check->rule->advice,
        .expected_speedup = first->speedup,
        .basis = isnan(first->speedup) ? BASIS_NONE : BASIS_WHAT_IF,
        .page = check->rule->page,
        .is_minor = is_minor || check->rule->is_minor,
    };
}

void check_clear(struct check *check)
{
    g_clear_pointer(&check->sightings, g_array_unref);
}
