#include "base/habit.h"

#include "base/evidence.h"

static const char *const kind_names[] = {
    "unaligned", "read_once", "evicted",       "contested", "parked",  "read_again", "replaced",
    "reload",    "pure_move", "bank_conflict", "held",      "covered", NULL};

static const struct field habit_fields[] = {
    FIELD(struct habit, kind, ENUM, kind_names),
    FIELD_LOCATION(struct habit, at),
    FIELD_AS("other_file", struct habit, other.file, STRING, NULL),
    FIELD_AS("other_line", struct habit, other.line, INT, NULL),
    FIELD(struct habit, from, ENUM, pipe_names),
    FIELD(struct habit, to, ENUM, pipe_names),
    FIELD(struct habit, calls, INT64, NULL),
    FIELD(struct habit, bytes, INT64, NULL),
};
const struct record_type habit_type = RECORD_TYPE(struct habit, habit_fields);
