#include "checkers/stages/checks.h"

void report_place(struct check *check, const struct syntax *node, bool matters, struct text message)
{
    struct sighting sighting = {.at = syntax_location(node), .message = message, .speedup = NAN};
    guint place = 0;

    if (!matters) {
        check_report_minor(check, sighting.at, message);
        return;
    }
    while (place < LENGTH(check->sightings) &&
           !AT(check->sightings, struct sighting, place)->is_minor)
        place++;
    if (check->sightings)
        g_array_insert_val(check->sightings, place, sighting);
    else
        APPEND(&check->sightings, &sighting);
}
