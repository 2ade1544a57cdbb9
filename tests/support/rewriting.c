/* Holds an operator as two texts, through any number of rewrites. */
#include "tests/support/rewriting.h"

#include "base/array.h"
#include "base/files.h"
#include "tests/support/simulate.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static GString *read_fixture(const char *fixture, const char *side)
{
    g_autofree char *text = NULL;
    const char *path =
        internf("%s/tests/fixtures/rewrites/%s/%s/op.cpp", SOURCE_DIR, fixture, side);
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_string_new(text);
}

struct draft *draft_new(struct variant variant)
{
    GString *host = read_fixture(variant.fixture, "op_host");
    GString *kernel = read_fixture(variant.fixture, "op_kernel");
    for (size_t i = 0; i < G_N_ELEMENTS(variant.swaps) && variant.swaps[i]; i += 2) {
        if (g_string_replace(host, variant.swaps[i], variant.swaps[i + 1], 0) +
                g_string_replace(kernel, variant.swaps[i], variant.swaps[i + 1], 0) ==
            0)
            fail_msg("%s does not say '%s'", variant.fixture, variant.swaps[i]);
    }
    struct draft *draft = g_new0(struct draft, 1);
    draft->host = g_string_free(host, FALSE);
    draft->kernel = g_string_free(kernel, FALSE);
    return draft;
}

void draft_free(struct draft *draft)
{
    g_free(draft->host);
    g_free(draft->kernel);
    g_free(draft);
}

static void apply(struct draft *draft, const struct idea *idea)
{
    int64_t values[IDEA_MAX_KNOBS] = {0};
    for (size_t i = 0; i < idea->knob_count; i++)
        values[i] =
            *AT(idea->knobs[i].values, int64_t, MIN(draft->choice, idea->knobs[i].values->len - 1));
    GArray *changes = NULL;
    assert_true(idea->render(idea, values, &changes, &draft->plan));
    EACH (const struct file_change, change, changes) {
        char **text = g_str_has_prefix(change->path, "op_host") ? &draft->host : &draft->kernel;
        g_free(*text);
        *text =
            g_strndup(g_bytes_get_data(change->content, NULL), g_bytes_get_size(change->content));
    }
    file_changes_free(&changes);
}

bool draft_rewrite(struct draft *draft, const char *idea_id)
{
    const struct source_text texts[] = {{"op_host/op.cpp", draft->host, true, false},
                                        {"op_kernel/op.cpp", draft->kernel, false, true}};
    g_autoptr(SourceModel) model = source_model_parse(texts, G_N_ELEMENTS(texts));
    const struct design_notes design = {0};
    const struct review review = {0};
    const struct subject subject = {.source = model,
                                    .design = &design,
                                    .chip = chip_find(CHIP_DEFAULT, NULL),
                                    .evidence = draft->evidence,
                                    .evidence_count = draft->evidence != NULL};
    GArray *ideas = ideas_find(&subject, &review);
    bool is_offered = false;
    EACH (const struct idea, idea, ideas) {
        if (strcmp(idea->id, idea_id) == 0) {
            apply(draft, idea);
            is_offered = true;
        }
    }
    ideas_free(ideas);
    return is_offered;
}

static void check(bool holds, const struct draft *draft, const char *complaint, const char *what)
{
    if (holds)
        return;
    g_printerr("%s\n%s\n", draft->host, draft->kernel);
    fail_msg("%s: %s", complaint, what);
}

void assert_rewritten(struct draft *draft, const char *idea_id)
{
    check(draft_rewrite(draft, idea_id), draft, "not offered", idea_id);

    g_autoptr(SourceModel) model = sources_parse(draft->host, draft->kernel);

    check(!source_gaps(model), draft, "G19 would refuse what cannot be read", idea_id);
}

void assert_not_offered(struct variant variant, const char *idea_id)
{
    g_autoptr(Draft) draft = draft_new(variant);
    check(!draft_rewrite(draft, idea_id), draft, "offered", idea_id);
}

void assert_says(const struct draft *draft, const char *text)
{
    check(strstr(draft->host, text) || strstr(draft->kernel, text), draft, "missing", text);
}

void assert_lacks(const struct draft *draft, const char *text)
{
    check(!strstr(draft->host, text) && !strstr(draft->kernel, text), draft, "present", text);
}

void assert_computes(const struct draft *draft, const int64_t (*shapes)[2], size_t count)
{
    g_autofree char *host = g_strconcat("#define EXEC_KERNEL_CMD LAUNCH\n", draft->host, NULL);
    g_autoptr(Simulation) simulation = simulate_sources(draft->kernel, host);
    const struct chip *chips[] = {simulation->request.chip,
                                  chip_sibling(simulation->request.chip, NULL)};
    for (size_t i = 0; i < count * G_N_ELEMENTS(chips); i++) {
        const int64_t *shape = shapes[i / G_N_ELEMENTS(chips)];
        size_t length = (size_t)(shape[0] * shape[1]);
        g_autofree float *x = g_new(float, length);
        g_autofree float *y = g_new(float, length);
        for (size_t j = 0; j < length; j++) {
            x[j] = (float)j;
            y[j] = 2 * x[j] + 1;
        }
        simulation->request.chip = chips[i % G_N_ELEMENTS(chips)];
        assert_clean(SIMULATE(simulation, ARRAY(OPTIM_FLOAT32, x, shape[0], shape[1])));
        check(!length || memcmp(simulate_result(simulation, 0), y, length * sizeof *y) == 0, draft,
              "wrong result", internf("%zu elements", length));
    }
}
