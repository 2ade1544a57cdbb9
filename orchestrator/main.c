/* The program: parses, dispatches, and prints the one error or the one JSON object. */
#include "base/process.h"
#include "base/redact.h"
#include "orchestrator/commands/options.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A compiler's words may span lines, but a user's bytes never drive the terminal. */
static void print_error(const GError *error)
{
    struct location at = error_location(error);
    g_autofree char *shown =
        redact_text(at.file ? internf("%s: %s", say_location(at), error->message) : error->message);
    g_autofree char *text = g_utf8_make_valid(shown, -1);

    for (char *character = text; *character; character++)
        if (g_ascii_iscntrl(*character) && *character != '\n')
            *character = ' ';
    fprintf(stderr, "optim: %s\n", text);
}

/* Before the command line is parsed, since its errors repeat it. */
static void notice_redaction(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        redact_add_path(strchr(argv[i], '/'));
        if (strcmp(argv[i], "--redact") == 0)
            redact_enable();
    }
}

static bool dispatch(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    if (options->version) {
        json_add_string(json, "version", OPTIM_VERSION);
        if (!options->json)
            puts("optim " OPTIM_VERSION);
        return true;
    }
    if (options->help) {
        help_print(options->command);
        return true;
    }
    interrupt_catch();
    return options->command->run(options, json, status, err);
}

int main(int argc, char **argv)
{
    g_autoptr(cJSON) json = json_new();
    g_autoptr(GError) error = NULL;
    enum status status = STATUS_OK;
    struct options options;

    notice_redaction(argc, argv);
    bool done =
        options_parse(&options, argc, argv, &error) && dispatch(&options, json, &status, &error);

    progress_stop();
    if (!done) {
        status = error_status(error);
        json_add_error(json, error);
        print_error(error);
    }
    if (options.json && !(done && options.help)) {
        g_autofree char *text = json_format(json);

        fputs(text, stdout);
    }
    options_clear(&options);
    if (fflush(stdout) != 0) {
        fprintf(stderr, "optim: cannot write the result: %s\n", g_strerror(errno));
        return STATUS_ENVIRONMENT;
    }
    return (int)status;
}
