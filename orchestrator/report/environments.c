#include "orchestrator/report/environments.h"

#include "orchestrator/connect.h"
#include "orchestrator/report/phrases.h"

#include <math.h>

static struct text say_package(bool is_there, const char *version)
{
    return is_there ? say_known(version) : text_lookup("site.none");
}

static const char *say_figure(double figure)
{
    return isnan(figure) ? "-" : internf("%.0f", figure);
}

static struct text say_use(const struct device *device)
{
    struct text processes = {0};

    EACH (const struct device_process, process, device->processes)
        processes = say_and(processes, text_plain(internf("%s (%d)", process->name, process->pid)));
    if (device_is_busy(device))
        return say_labelled("offers.busy", processes);
    return text_lookup(device->health ? "offers.idle" : "word.unknown");
}

static void add_devices(struct document *document, const GArray *devices)
{
    add_table(document);
    add_text_column(document, "offers.device");
    add_text_column(document, "offers.npu");
    add_text_column(document, "offers.soc");
    add_text_column(document, "offers.health");
    add_number_column(document, "offers.aicore");
    add_number_column(document, "offers.memory");
    add_text_column(document, "offers.state");
    EACH (const struct device, device, devices) {
        add_cell(document, device->number == DEVICE_HIDDEN
                               ? text_lookup("offers.hidden")
                               : text_plain(internf("%d", device->number)));
        add_cellf(document, "%s",
                  device->npu < 0 ? "-" : internf("%d/%d", device->npu, device->chip));
        add_cell(document, say_known(device->soc));
        add_cell(document, say_known(device->health));
        add_cellf(document, "%s", say_figure(device->aicore_percent));
        add_cellf(document, "%s/%s", say_figure(device->memory_used_mb),
                  say_figure(device->memory_total_mb));
        add_cell(document, say_use(device));
    }
}

static struct text say_state(const struct environment *environment)
{
    if (!environment_is_promising(environment))
        return text_lookup("offers.unusable");
    return text_lookup(environment->acquaintance == ENVIRONMENT_TRIED ? "offers.works"
                                                                      : "offers.untried");
}

/* Its site has a heading, so its name leaves that out. */
static struct text say_name(const struct environment *environment)
{
    return card_facts_title(&(struct card_facts){.conda = environment->facts.conda,
                                                 .python = environment->facts.python});
}

static void add_environments(struct document *document, const GPtrArray *environments)
{
    add_table(document);
    add_text_column(document, "offers.environment");
    add_text_column(document, "offers.python");
    add_text_column(document, "offers.torch");
    add_text_column(document, "offers.torch_npu");
    add_text_column(document, "offers.cann");
    add_text_column(document, "offers.state");
    for (guint i = 0; i < environments->len; i++) {
        const struct environment *environment = environments->pdata[i];
        const struct card_facts *facts = &environment->facts;

        add_cell(document, say_name(environment));
        add_cell(document, say_known(facts->python_version));
        add_cell(document, say_package(environment->has_torch, facts->torch_version));
        add_cell(document, say_package(environment->has_torch_npu, facts->torch_npu_version));
        add_cell(document, say_known(facts->cann_version));
        add_cell(document, say_state(environment));
    }
    /* Where a package is missing, the table has said why. */
    for (guint i = 0; i < environments->len; i++) {
        const struct environment *environment = environments->pdata[i];
        bool lacks_package = environment->facts.python_version && !environment->has_torch_npu;

        if (!environment_is_promising(environment) && !lacks_package &&
            !environment->site->problem.in[0])
            add_bullet(document, text_join(say_name(environment), text_lookup("join.label"),
                                           environment->problem));
    }
}

static struct text say_cann(const struct site *site)
{
    if (!site->cann.version)
        return SAY("offers.cann_unknown", WITH_TEXT("why", site_cann_search(site)));
    return SAY("offers.cann_at", WITH("version", "%s", site->cann.version),
               WITH("folder", "%s", site->cann.folder));
}

static void add_site(struct document *document, const struct survey *survey,
                     const struct site *site)
{
    g_autoptr(GPtrArray) environments = g_ptr_array_new();

    if (site->container)
        add_heading(document, 2, SAY("offers.site", WITH("name", "%s", site->container)));
    if (site->problem.in[0])
        add_paragraph(document, site->problem);
    if (!site->is_reached)
        return;
    add_paragraph(document, say_labelled("offers.cann", say_cann(site)));
    add_paragraph(document, say_labelled("offers.driver", say_known(site->driver_version)));
    if (site->devices)
        add_devices(document, site->devices);
    else if (!site->smi_complaint)
        add_paragraph(document, text_lookup("offers.no_chips"));
    if (site->smi_complaint && !site->problem.in[0])
        add_paragraph(document, SAY("site.smi_failed", WITH("words", "%s", site->smi_complaint)));
    for (guint i = 0; i < survey->environments->len; i++)
        if (((struct environment *)survey->environments->pdata[i])->site == site)
            g_ptr_array_add(environments, survey->environments->pdata[i]);
    if (environments->len)
        add_environments(document, environments);
}

static void add_verdict(struct document *document, const struct survey *survey,
                        const struct environment *choice)
{
    const struct config *config = &survey->project->config;
    bool is_offered = card_is_offered(&config->npu) || g_str_equal(config->backend, "npu");
    g_autoptr(GArray) warnings = choice ? environment_warnings(choice) : NULL;

    add_heading(document, 2, text_lookup("offers.verdict"));
    if (choice)
        add_paragraph(document, say_card(&choice->facts));
    EACH (const struct text, warning, warnings)
        add_paragraph(document, *warning);
    if (!is_offered)
        add_paragraph(document, text_lookup(choice ? "offers.card_elsewhere" : "offers.simulator"));
    else if (!choice)
        add_paragraph(document,
                      text_lookup(survey_site(survey, NULL)->devices ? "offers.unusable_card"
                                                                     : "offers.no_usable_card"));
}

void report_survey(struct document *document, const struct survey *survey,
                   const struct environment *choice)
{
    struct card_facts machine = {.ssh = survey->project->config.npu.ssh};

    add_heading(document, 1, SAY("offers.title", WITH_TEXT("where", card_facts_title(&machine))));
    for (guint i = 0; i < survey->sites->len; i++)
        add_site(document, survey, survey->sites->pdata[i]);
    if (survey->client_complaint)
        add_paragraph(document,
                      SAY("offers.no_containers", WITH("words", "%s", survey->client_complaint)));
    add_verdict(document, survey, choice);
}
