#include "orchestrator/calibrate/operators.h"

static void clear_group(void *data)
{
    struct row_group *group = data;

    g_ptr_array_unref(group->rows);
    g_clear_pointer(&group->cases, g_array_unref);
}

int row_group_place(const struct row_group *group, int case_index)
{
    for (guint i = 0; i < LENGTH(group->cases); i++)
        if (*AT(group->cases, int, i) == case_index)
            return (int)i;
    return -1;
}

static struct row_group *group_for(GArray *groups, const struct table_row *row)
{
    EACH (struct row_group, group, groups) {
        const struct table_row *first = group->rows->pdata[0];

        if (first->project == row->project && first->op == row->op && first->soc == row->soc)
            return group;
    }
    return APPEND(&groups, &(struct row_group){.rows = g_ptr_array_new()});
}

GArray *row_groups_of(GArray *rows)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(struct row_group));

    g_array_set_clear_func(groups, clear_group);
    EACH (struct table_row, row, rows) {
        if (row->problem)
            continue;
        struct row_group *group = group_for(groups, row);

        g_ptr_array_add(group->rows, row);
        if (row_group_place(group, row->case_index) < 0)
            APPEND(&group->cases, &row->case_index);
        if (row->less_case != NO_CASE && row_group_place(group, row->less_case) < 0)
            APPEND(&group->cases, &row->less_case);
    }
    return groups;
}

static void take_settings(struct config *own, const struct config *given)
{
    struct npu_settings npu = given->npu;

    npu.build = own->npu.build;
    npu.wheel = own->npu.wheel;
    npu.package = own->npu.package;
    npu.ssh_options = npu.ssh_options ? g_array_ref(npu.ssh_options) : NULL;
    g_clear_pointer(&own->npu.ssh_options, g_array_unref);
    own->npu = npu;
    own->python = given->python ? given->python : own->python;
    own->compiler = given->compiler ? given->compiler : own->compiler;
    own->seed = given->seed;
    own->jobs = given->jobs;
    own->timeout_s = given->timeout_s;
    own->timing = given->timing;
    own->yes = given->yes;
}

static bool keep_cases(struct baseline *baseline, const struct row_group *group, GError **err)
{
    GArray *kept = NULL;

    for (guint i = 0; i < group->rows->len; i++) {
        const struct table_row *row = group->rows->pdata[i];
        int last = MAX(row->case_index, row->less_case);

        if ((guint)last >= LENGTH(baseline->cases))
            return fail_at(err, STATUS_BAD_INPUT, row->at.file, row->at.line,
                           "there is no case %d: %s has %u, counted from 0", last,
                           baseline->cases_file, LENGTH(baseline->cases));
    }
    EACH (const int, index, group->cases) {
        const struct case_spec *spec = AT(baseline->cases, struct case_spec, *index);

        record_copy(&case_spec_type, APPEND(&kept, spec), spec);
    }
    record_list_free(&case_spec_type, &baseline->cases);
    baseline->cases = kept;
    return true;
}

bool built_operator_open(struct built_operator *built, const struct row_group *group,
                         struct operator_setup setup, GError **err)
{
    const struct table_row *row = group->rows->pdata[0];
    struct session *session = &built->session;
    g_autoptr(GError) error = NULL;

    if (!project_open(&session->project, &session->op, setup.project ? setup.project : row->project,
                      row->op, &error)) {
        struct location at = error_location(error).file ? error_location(error) : row->at;

        return fail_at(err, error_status(error), at.file, at.line, "%s", error->message);
    }
    take_settings(&session->project.config, setup.config);
    session->project.config.soc = row->soc;
    session->language = setup.language;
    session->choice = (struct backend_choice){setup.backend, "backend.calibrating"};
    session->rules = rule_base_load(err);
    built->baseline.perf.skips_other_chip = true;
    return session->rules && baseline_open(&built->baseline, session, err) &&
           keep_cases(&built->baseline, group, err);
}

bool built_operator_build(struct built_operator *built, GError **err)
{
    return baseline_build(&built->baseline, &built->session, built->session.project.root, false,
                          err);
}

void built_operator_clear(struct built_operator *built)
{
    baseline_clear(&built->baseline);
    session_clear(&built->session);
}
