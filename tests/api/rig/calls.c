/* Builds the operator in a folder, makes the calls of its calls.json in one runner, and writes
 * what came of them to its report.json. family.py is its only user. */
#include "base/files.h"
#include "tests/support/simulate.h"

#include <stdio.h>

struct batch {
    GArray *calls;    /* struct call */
    GArray *outcomes; /* struct outcome, one for each call */
    int status;       /* of a failed build, as are the two below */
    const char *message;
    struct location at;
};

static const struct field batch_fields[] = {
    FIELD_LIST(struct batch, calls, RECORD, &call_type),
    FIELD_LIST(struct batch, outcomes, RECORD, &outcome_type),
    FIELD(struct batch, status, INT, NULL),
    FIELD(struct batch, message, STRING, NULL),
    FIELD_LOCATION(struct batch, at),
};
static const struct record_type batch_type = RECORD_TYPE(struct batch, batch_fields);

/* One at a time, since a call that needs its data would take its whole batch with it. */
static void check_time_alone(const struct simulation *simulation, const struct batch *batch)
{
    enum { SAMPLED = 16 };

    for (guint i = 0; i < LENGTH(batch->calls); i += is_full_run() ? 1 : SAMPLED)
        assert_same_time_alone(simulation, AT(batch->calls, struct call, i), 1,
                               AT(batch->outcomes, struct outcome, i));
}

static bool build_and_call(const char *folder, struct batch *batch, GError **err)
{
    g_autoptr(Simulation) simulation = simulation_of_folder(folder);
    g_autoptr(GError) refusal = NULL;

    if (!simulation_build(simulation, &refusal)) {
        batch->status = (int)error_status(refusal);
        batch->message = intern(refusal->message);
        batch->at = error_location(refusal);
        return true;
    }
    while (LENGTH(batch->outcomes) < LENGTH(batch->calls))
        APPEND(&batch->outcomes, &(struct outcome){0});
    simulation->request.folder = path_join(folder, "results");
    if (!folder_create(simulation->request.folder, err) ||
        !program_run(simulation->program, &simulation->request, array_begin(batch->calls),
                     LENGTH(batch->calls), array_begin(batch->outcomes), err))
        return false;
    check_time_alone(simulation, batch);
    return true;
}

int main(int argc, char **argv)
{
    struct batch batch = {0};
    g_autoptr(GError) err = NULL;

    if (argc != 2) {
        (void)fputs("usage: api-calls FOLDER\n", stderr);
        return STATUS_BAD_INPUT;
    }

    bool done = record_load(&batch_type, &batch, path_join(argv[1], "calls.json"), &err) &&
                build_and_call(argv[1], &batch, &err);

    record_list_free(&call_type, &batch.calls);
    done = done && record_save(&batch_type, &batch, path_join(argv[1], "report.json"), &err);
    record_clear(&batch_type, &batch);
    if (!done)
        (void)fprintf(stderr, "%s\n", err->message);
    return done ? STATUS_OK : STATUS_ENVIRONMENT;
}
