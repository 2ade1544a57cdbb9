/* The command line. One table of commands and one of flags yield parsing, dispatch and help. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <cJSON.h>
#include <stdint.h>

struct options {
    const struct command *command; /* NULL with a bare --help or --version */
    const char *operand;
    const char *second_operand;
    const char *command_line;

    /* Strings are NULL and numbers -1 unless given. */
    const char *folder, *backend, *soc, *cases, *lang, *patch;
    const char *ssh, *container, *conda, *cann, *from, *demo, *trace, *svg;
    const char *times, *out;
    int64_t seed, jobs, rounds, budget, run, device, case_index;
    double timeout_s;
    GArray *only, *skip, *constants;
    GArray *shapes, *dtypes, *arguments; /* strings: one for each time that the flag is given */
    bool json, yes, quiet, verbose, help, version;
    bool until_gain, resume, apply, is_static, strict, csv, graph, self_test, redact, timing_only;
    bool layer, cross_check, dry_run;
    bool all, sarif, test, markdown;
};

struct command {
    const char *name;
    const char *operand; /* as help shows them: "", "<op>", "[<op>]" or "A B" */
    const char *summary;
    const char *example;
    /* Prints its result, or with --json adds it to `json`. Sets `*status` if a check said no. */
    bool (*run)(const struct options *options, cJSON *json, enum status *status, GError **err);
};
extern const struct command commands[]; /* ends with one that has no name */

/* A list is split at commas and holds no word twice; a series is taken as it is given. */
enum flag_type { FLAG_SWITCH, FLAG_STRING, FLAG_LIST, FLAG_SERIES, FLAG_INTEGER, FLAG_SECONDS };

struct flag {
    const char *name;
    const char *value; /* as help shows it; for a string, "a|b" lists all that it may be */
    enum flag_type type;
    size_t offset;
    int64_t least, most;
    const char *commands; /* names between spaces, or NULL for all */
    const char *help;
};
extern const struct flag flags[]; /* ends with one that has no name */

bool flag_applies(const struct flag *flag, const struct command *command);

/* Clear the options either way. `json` is set even if parsing fails. */
bool options_parse(struct options *options, int argc, char **argv, GError **err);
void options_clear(struct options *options);

/* help.c: of one command, or of the program for NULL. */
void help_print(const struct command *command);
