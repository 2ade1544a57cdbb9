/* Writes what a calibration found as YAML, in the form that base/chip.c reads. */
#include "base/redact.h"
#include "orchestrator/calibrate/calibration.h"
#include "orchestrator/calibrate/report.h"

/* A JSON string is a YAML one too, whatever is in it. */
static const char *quoted(const char *words)
{
    g_autofree char *shown = redact_text(words);
    g_autofree char *valid = g_utf8_make_valid(shown, -1);
    g_autoptr(cJSON) string = cJSON_CreateString(valid);
    g_autofree char *text = cJSON_PrintUnformatted(string);

    return intern(text);
}

static void add_facts(GString *text, const struct calibration *calibration)
{
    const struct chip *chip = calibration->chip;

    g_string_append_printf(
        text,
        "# Written by `optim calibrate`. Use it with `--soc FILE`, or with `soc: FILE` in "
        "optim.yaml.\n"
        "# Times on this chip are still simulated.\n"
        "format_version: %d\nname: %s\ncalibration: %s\narchitecture: %s\n"
        "cube_cores: %d\nvector_cores: %d\nclock_mhz: %.15g\n"
        "ub_bytes: %" G_GINT64_FORMAT "\nl2_bytes: %" G_GINT64_FORMAT "\n",
        CHIP_FORMAT_VERSION, quoted(chip->name), quoted(calibration->origin),
        quoted(chip->architecture), chip->cube_cores, chip->vector_cores, chip->clock_mhz,
        chip->ub_bytes, chip->l2_bytes);
}

static void add_constants(GString *text, const struct calibration *calibration)
{
    g_string_append(text, "model:\n");
    for (int i = 0; i < MODEL_COUNT; i++) {
        struct chip_constant constant = calibration_constant(calibration, i);
        bool was_moved = calibration->fit.constants[i].standing >= STANDING_BOUNDED;

        if (!was_moved && !calibration->chip)
            continue;
        g_string_append_printf(text, "  %s:\n    value: %.15g", constant.key, constant.value);
        if (was_moved)
            g_string_append_printf(text, " # from %.15g", calibration->priors[i].value);
        g_string_append_printf(text, "\n    %s: %s\n",
                               constant.calibrated ? "source" : "uncalibrated",
                               quoted(constant.basis));
    }
}

static void add_errors(GString *text, const GArray *rows)
{
    g_string_append(text, "\n# Each row's measured time in us, and the error of its simulated time "
                          "before and after the fit.\n");
    EACH (const struct table_row, row, rows)
        if (row->problem)
            g_string_append_printf(text, "# %-28s left out: %s\n", quoted(row->id),
                                   quoted(row->problem));
        else
            g_string_append_printf(text, "# %-28s %14.3f %9s %9s\n", quoted(row->id), row->card_us,
                                   say_error(row->before_us, row->card_us),
                                   say_error(row->after_us, row->card_us));
}

char *calibration_format(const struct calibration *calibration)
{
    GString *text = g_string_new(NULL);

    if (calibration->chip)
        add_facts(text, calibration);
    else
        g_string_printf(text,
                        "# Written by `optim calibrate --layer`, as scripts/accuracy runs it: do "
                        "not edit.\n# These values lie over the priors in ../architectures/.\n"
                        "format_version: %d\n",
                        CHIP_FORMAT_VERSION);
    add_constants(text, calibration);
    if (calibration->chip)
        add_errors(text, calibration->rows);
    return g_string_free(text, FALSE);
}
