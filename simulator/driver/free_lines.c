#include "simulator/driver/free_lines.h"

#include "simulator/driver/program.h"

/* Replaces `spelt` with a copy of `asked` for the runner, and returns how many lines it names. */
static guint spell(struct code_lines *lines, const struct timing_request *asked,
                   struct timing_request *spelt)
{
    guint count = 0;

    record_clear(&timing_request_type, spelt);
    record_copy(&timing_request_type, spelt, asked);
    EACH (struct scenario, scenario, spelt->scenarios) {
        code_lines_add_spellings(lines, scenario);
        count += LENGTH(scenario->lines);
    }
    return count;
}

bool free_lines_run(run_function *run, const struct program *program,
                    const struct run_request *request, const struct call *calls, size_t count,
                    struct outcome *outcomes, GError **err)
{
    struct run_request spelt = *request;
    gsize printed = request->printed ? request->printed->len : 0;

    spelt.timing = (struct timing_request){0};
    guint named = spell(program->lines, &request->timing, &spelt.timing);
    bool ran = run(program, &spelt, calls, count, outcomes, err);

    if (ran && spell(program->lines, &request->timing, &spelt.timing) > named) {
        for (size_t i = 0; i < count; i++)
            record_clear(&outcome_type, &outcomes[i]);
        if (request->printed)
            g_string_truncate(request->printed, printed);
        ran = run(program, &spelt, calls, count, outcomes, err);
    }
    record_clear(&timing_request_type, &spelt.timing);
    return ran;
}
