/* optim calibrate */
#include "base/files.h"
#include "card/card.h"
#include "orchestrator/calibrate/report.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static bool check_constants(const GArray *keys, const struct chip *chip, GError **err)
{
    g_autoptr(GArray) known = NULL;

    for (int i = 0; i < MODEL_COUNT; i++)
        if (chip->model[i].fits)
            strings_add(&known, chip->model[i].key);
    EACH (const char *, key, keys)
        if (!strings_contain(known, *key))
            return fail(err, STATUS_BAD_INPUT, "'%s' is no constant that a fit moves. Those are %s",
                        *key, strings_join(known, ", "));
    return true;
}

/* What can be refused is refused before anything is measured. */
static bool check_request(const struct options *options, const struct config *config, GError **err)
{
    const struct chip *chip = chip_find(config->soc ? config->soc : CHIP_DEFAULT, err);
    const char *out = options->out ? command_path(options, options->out) : NULL;

    if (!chip || !check_constants(options->constants, chip, err))
        return false;
    if (options->times && options->operand)
        return fail(err, STATUS_BAD_INPUT,
                    "name a table to measure, or one that is measured with --times, but not both");
    if (options->layer && !options->times)
        return fail(err, STATUS_BAD_INPUT, "--layer needs --times");
    if (out && options->dry_run)
        return fail(err, STATUS_BAD_INPUT, "--out and --dry-run exclude each other");
    if (out && (g_file_test(out, G_FILE_TEST_EXISTS) || g_file_test(out, G_FILE_TEST_IS_SYMLINK)))
        return fail(err, STATUS_BAD_INPUT, "%s is there already. Name a new file with --out",
                    options->out);
    const char *folder = out ? path_parent(out) : command_path(options, ".");

    return options->dry_run || (path_is_folder(folder) && access(folder, W_OK) == 0) ||
           fail(err, STATUS_BAD_INPUT,
                "%s is no folder that can be written. Name a file elsewhere with --out", folder);
}

static bool check_card(const struct options *options, const struct config *config, GError **err)
{
    if (options->backend && !strstr("auto npu", options->backend))
        return fail(err, STATUS_BAD_INPUT,
                    "`optim calibrate` measures on a card, so it takes no --backend %s. To fit to "
                    "times that you took yourself, give them with --times",
                    options->backend);
    return options->backend || card_is_offered(&config->npu) ||
           fail(err, STATUS_ENVIRONMENT,
                "there is no card here to calibrate on. Name a machine that has one with --ssh "
                "HOST (`optim env` shows what it offers), or fit to times that were measured "
                "elsewhere with --times TABLE");
}

/* ---- Files ---- */

/* Replaces nothing: if the name is taken, it becomes the first free one of stem-2, stem-3, ... */
static const char *write_new(const char *stem, const char *ending, const char *text, GError **err)
{
    for (int number = 1;; number++) {
        const char *path =
            number == 1 ? internf("%s%s", stem, ending) : internf("%s-%d%s", stem, number, ending);
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

        if (file < 0 && errno == EEXIST)
            continue;
        if (file < 0) {
            (void)fail(err, STATUS_ENVIRONMENT, "cannot write %s: %s", path, g_strerror(errno));
            return NULL;
        }
        close(file);
        if (file_write_text(path, text, err))
            return path;
        path_remove(path);
        return NULL;
    }
}

/* The ending of the chip's file: that of --out, if it has one. */
static const char *chip_ending(const struct options *options)
{
    if (!options->out || g_str_has_suffix(options->out, ".yaml"))
        return ".yaml";
    return g_str_has_suffix(options->out, ".yml") ? ".yml" : "";
}

static const char *file_stem(const struct options *options, const struct chip *chip)
{
    if (options->out)
        return command_path(
            options, internf("%.*s", (int)(strlen(options->out) - strlen(chip_ending(options))),
                             options->out));
    g_autofree char *name = g_ascii_strdown(chip ? chip->name : "layer", -1);

    return command_path(options, internf("%s-calibrated", g_strdelimit(name, "/", '-')));
}

/* As the user would type it, from where they work. */
static const char *shown_path(const struct options *options, const char *path)
{
    g_autofree char *here = g_canonicalize_filename(command_path(options, "."), NULL);
    g_autofree char *whole = path ? g_canonicalize_filename(path, NULL) : NULL;
    const char *below = whole ? path_below(here, whole) : NULL;

    return below ? below : intern(whole);
}

/* ---- The times ---- */

static bool give_chips(struct calibration *calibration, bool is_layer, GError **err)
{
    const char *asked = calibration->settings->config.soc;
    const struct chip *wanted = asked ? chip_find(asked, err) : NULL;

    EACH (struct table_row, row, calibration->rows) {
        g_autoptr(GError) error = NULL;
        const struct chip *chip =
            row->soc || !wanted ? chip_find(row->soc ? row->soc : CHIP_DEFAULT, &error) : wanted;

        if (!chip)
            return fail_at(err, error_status(error), row->at.file, row->at.line, "%s",
                           error->message);
        if (!is_layer && !calibration->chip)
            calibration->chip = wanted ? wanted : chip;
        if (!is_layer && chip->name != calibration->chip->name)
            return fail_at(err, STATUS_BAD_INPUT, row->at.file, row->at.line,
                           "this row was measured on an %s, and the chip to calibrate is an %s. "
                           "Give a table of one chip's times",
                           chip->name, calibration->chip->name);
        row->soc = chip_address(is_layer ? chip : calibration->chip);
    }
    return true;
}

static bool read_times(struct calibration *calibration, const struct options *options, GError **err)
{
    g_autofree char *name = g_path_get_basename(options->times);

    calibration->origin = internf("the times in %s", name);
    calibration->rows = time_table_read(command_path(options, options->times), true, err);
    return calibration->rows && give_chips(calibration, options->layer, err);
}

static bool has_time(const GArray *rows)
{
    EACH (const struct table_row, row, rows)
        if (!isnan(row->card_us))
            return true;
    return false;
}

static bool save_times(const struct calibration *calibration, const struct options *options,
                       const char *message, const char **file, GError **err)
{
    if (options->dry_run || !has_time(calibration->rows))
        return true;
    g_autofree char *text = time_table_format(calibration->rows);

    *file =
        shown_path(options, write_new(file_stem(options, calibration->chip), ".csv", text, err));
    if (*file)
        progress_note(SAY(message, WITH("file", "%s", *file)));
    return *file != NULL;
}

/* The times are saved before the fit, and also if measuring stops early: card time is dear. */
static bool take_times(struct calibration *calibration, const struct options *options,
                       const char **times_file, GError **err)
{
    const char *table = options->operand ? command_path(options, options->operand)
                                         : path_join(own_project(), "published.csv");

    calibration->rows = time_table_read(table, false, err);
    if (!calibration->rows || !check_card(options, &calibration->settings->config, err))
        return false;
    if (!calibration_measure(calibration, err)) {
        (void)save_times(calibration, options, "calibrate.some_times_saved", times_file, NULL);
        return false;
    }
    calibration->origin = internf("the times of one %s card under %s", calibration->card.soc,
                                  calibration->card.compiler);
    return save_times(calibration, options, "calibrate.times_saved", times_file, err);
}

/* ---- The result ---- */

static bool write_chip(const struct calibration *calibration, const struct options *options,
                       const char **file, GError **err)
{
    g_autofree char *text = calibration_format(calibration);

    *file = shown_path(
        options, write_new(file_stem(options, calibration->chip), chip_ending(options), text, err));
    return *file != NULL;
}

static void add_use(struct document *document, const char *file, bool is_layer)
{
    add_heading(document, 2, text_lookup("calibrate.use"));
    add_paragraph(document, SAY(is_layer ? "calibrate.layer_written" : "calibrate.written",
                                WITH("file", "%s", file)));
    if (!is_layer)
        add_code(document, "sh",
                 internf("optim run <op> --soc %s",
                         say_argument(chip_names_file(file) ? file : internf("./%s", file))));
}

bool command_calibrate(const struct options *options, cJSON *json, enum status *status,
                       GError **err)
{
    g_auto(Project) settings = {0};
    g_auto(Calibration) calibration = {
        .settings = &settings, .only = options->constants, .cross_checks = options->cross_check};
    g_auto(Document) document = {0};
    const char *chip_file = NULL, *times_file = NULL;

    if (!command_open_settings(&settings, &calibration.language, options, err) ||
        !check_request(options, &settings.config, err) ||
        !(options->times ? read_times(&calibration, options, err)
                         : take_times(&calibration, options, &times_file, err)) ||
        !calibration_fit(&calibration, err) ||
        (!options->dry_run && !write_chip(&calibration, options, &chip_file, err)))
        return false;
    EACH (const struct table_row, row, calibration.rows)
        *status = row->problem ? STATUS_REJECTED : *status;
    json_add_string(json, "file", chip_file);
    json_add_string(json, "times_file", times_file);
    json_add_calibration(json, &calibration);
    report_calibration(&document, &calibration);
    if (chip_file)
        add_use(&document, chip_file, options->layer);
    if (!options->json)
        command_print(&document, calibration.language);
    return true;
}
