#include "base/timeline.h"

static const struct field site_fields[] = {
    FIELD_LOCATION(struct timeline_site, at),
    FIELD(struct timeline_site, api, STRING, NULL),
};
static const struct record_type site_type = RECORD_TYPE(struct timeline_site, site_fields);

static const struct field slice_fields[] = {
    FIELD(struct slice, start_us, DOUBLE, NULL), FIELD(struct slice, end_us, DOUBLE, NULL),
    FIELD(struct slice, busy_us, DOUBLE, NULL),  FIELD(struct slice, count, INT64, NULL),
    FIELD(struct slice, site, INT, NULL),
};
static const struct record_type slice_type = RECORD_TYPE(struct slice, slice_fields);

static const struct field track_fields[] = {
    FIELD(struct track, core, INT, NULL),
    FIELD(struct track, pipe, ENUM, pipe_names),
    FIELD_LIST(struct track, slices, RECORD, &slice_type),
};
static const struct record_type track_type = RECORD_TYPE(struct track, track_fields);

static const struct field part_fields[] = {
    FIELD(struct timeline_part, name, STRING, NULL),
    FIELD(struct timeline_part, is_host_work, BOOL, NULL),
    FIELD(struct timeline_part, start_us, DOUBLE, NULL),
    FIELD(struct timeline_part, launch_us, DOUBLE, NULL),
    FIELD(struct timeline_part, core_us, DOUBLE, NULL),
    FIELD(struct timeline_part, time_us, DOUBLE, NULL),
    FIELD(struct timeline_part, slowest_core, INT, NULL),
};
static const struct record_type part_type = RECORD_TYPE(struct timeline_part, part_fields);

static const struct field zoom_fields[] = {
    FIELD(struct zoom, start_us, DOUBLE, NULL),
    FIELD(struct zoom, end_us, DOUBLE, NULL),
    FIELD(struct zoom, turns, INT, NULL),
    FIELD_LIST(struct zoom, tracks, RECORD, &track_type),
};
static const struct record_type zoom_type = RECORD_TYPE(struct zoom, zoom_fields);

static const struct field timeline_fields[] = {
    FIELD(struct timeline, time_us, DOUBLE, NULL),
    FIELD_LIST(struct timeline, sites, RECORD, &site_type),
    FIELD(struct timeline, part_count, INT, NULL),
    FIELD_LIST(struct timeline, parts, RECORD, &part_type),
    FIELD_LIST(struct timeline, slowest, RECORD, &track_type),
    FIELD(struct timeline, zoom, RECORD, &zoom_type),
    FIELD(struct timeline, core_count, INT, NULL),
    FIELD_LIST(struct timeline, cores, RECORD, &track_type),
};
const struct record_type timeline_type = RECORD_TYPE(struct timeline, timeline_fields);

const struct timeline_site *timeline_site_of(const struct timeline *timeline,
                                             const struct slice *slice)
{
    return slice->site >= 0 && (guint)slice->site < LENGTH(timeline->sites)
               ? AT(timeline->sites, struct timeline_site, slice->site)
               : NULL;
}

bool tracks_are_merged(const GArray *tracks)
{
    EACH (const struct track, track, tracks)
        EACH (const struct slice, slice, track->slices)
            if (slice->count > 1)
                return true;
    return false;
}

void tracks_free(GArray **tracks)
{
    record_list_free(&track_type, tracks);
}
