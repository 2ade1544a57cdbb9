#include "orchestrator/commands/options.h"

#include "orchestrator/report/phrases.h"

#include <string.h>

bool flag_applies(const struct flag *flag, const struct command *command)
{
    return !flag->commands || (command && strstr(flag->commands, internf(" %s ", command->name)));
}

static bool fail_unknown(const char *kind, const char *word, const GArray *known, GError **err)
{
    const char *near = text_near_misses(word, known);

    return fail(err, STATUS_BAD_INPUT, "unknown %s '%s'. %s", kind, word,
                near ? internf("Did you mean %s?", near) : "See `optim --help`");
}

static const struct flag *find_flag(const char *name, GError **err)
{
    g_autoptr(GArray) known = NULL;

    for (const struct flag *flag = flags; flag->name; flag++) {
        if (strcmp(flag->name, strcmp(name, "-h") == 0 ? "--help" : name) == 0)
            return flag;
        strings_add(&known, flag->name);
    }
    fail_unknown("option", name, known, err);
    return NULL;
}

static int most_operands(const struct command *command)
{
    return (*command->operand != 0) + (strchr(command->operand, ' ') != NULL);
}

static int count_operands(const struct options *options)
{
    return (options->operand != NULL) + (options->second_operand != NULL);
}

static bool take_word(struct options *options, const char *word, GError **err)
{
    g_autoptr(GArray) known = NULL;

    if (options->command && count_operands(options) == most_operands(options->command))
        return fail(err, STATUS_BAD_INPUT, "`optim %s` takes %s, and '%s' is one too many",
                    options->command->name,
                    options->operand ? options->command->operand : "only options", word);
    if (options->command) {
        *(options->operand ? &options->second_operand : &options->operand) = word;
        return true;
    }
    if (strcmp(word, "help") == 0) {
        options->help = true;
        return true;
    }
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(command->name, word) == 0) {
            options->command = command;
            return true;
        }
        strings_add(&known, command->name);
    }
    return fail_unknown("command", word, known, err);
}

static bool take_value(struct options *options, const struct flag *flag, const char *value,
                       GError **err)
{
    void *member = (char *)options + flag->offset;
    g_auto(GStrv) parts = g_strsplit(flag->type == FLAG_LIST ? value : flag->value,
                                     flag->type == FLAG_LIST ? "," : "|", -1);
    char *end = NULL;

    switch (flag->type) {
    case FLAG_INTEGER:
        return g_ascii_string_to_signed(value, 10, flag->least, flag->most, member, NULL) ||
               fail(err, STATUS_BAD_INPUT,
                    "%s takes a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                    ", not '%s'",
                    flag->name, flag->least, flag->most, value);
    case FLAG_SECONDS:
        *(double *)member = g_ascii_strtod(value, &end);
        return (!*end && *(double *)member > 0 && *(double *)member <= 1e6) ||
               fail(err, STATUS_BAD_INPUT,
                    "%s takes seconds, above 0 and up to a million, not '%s'", flag->name, value);
    case FLAG_LIST:
        for (char **part = parts; *part; part++)
            strings_add_once(member, g_strstrip(*part));
        return true;
    case FLAG_SERIES:
        strings_add(member, value);
        return true;
    default:
        *(const char **)member = value;
        return !parts[1] || g_strv_contains((const char *const *)parts, value) ||
               fail(err, STATUS_BAD_INPUT, "%s takes %s, not '%s'", flag->name, flag->value, value);
    }
}

/* Takes the flag at `**words`, and moves past its value. */
static const struct flag *take_flag(struct options *options, char ***words, GError **err)
{
    const char *word = **words, *equals = strchr(word, '=');
    const struct flag *flag =
        find_flag(equals ? internf("%.*s", (int)(equals - word), word) : word, err);

    if (!flag)
        return NULL;
    if (flag->type == FLAG_SWITCH && equals) {
        (void)fail(err, STATUS_BAD_INPUT, "%s takes no value", flag->name);
        return NULL;
    }
    if (flag->type == FLAG_SWITCH) {
        *(bool *)((char *)options + flag->offset) = true;
        return flag;
    }
    const char *value = equals ? equals + 1 : *++*words;

    if (!value || !*value) {
        (void)fail(err, STATUS_BAD_INPUT, "%s needs a value: %s", flag->name, flag->value);
        return NULL;
    }
    return take_value(options, flag, value, err) ? flag : NULL;
}

static bool check_whole(const struct options *options, const GPtrArray *given, GError **err)
{
    const struct command *command = options->command;

    if (options->help || options->version)
        return true;
    if (!command)
        return fail(err, STATUS_BAD_INPUT, "no command given. See `optim --help`");
    for (guint i = 0; i < given->len; i++)
        if (!flag_applies(given->pdata[i], command))
            return fail(err, STATUS_BAD_INPUT, "`optim %s` does not take %s. See `optim %s --help`",
                        command->name, ((const struct flag *)given->pdata[i])->name, command->name);
    if (*command->operand != '[' && count_operands(options) < most_operands(command))
        return fail(err, STATUS_BAD_INPUT, "`optim %s` needs %s, as in `%s`", command->name,
                    command->operand, command->example);
    if (options->json && options->sarif)
        return fail(err, STATUS_BAD_INPUT, "--json and --sarif exclude each other");
    return !(options->json && options->csv) ||
           fail(err, STATUS_BAD_INPUT, "--json and --csv exclude each other");
}

bool options_parse(struct options *options, int argc, char **argv, GError **err)
{
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    bool only_words = false;

    *options = (struct options){.command_line = "optim",
                                .seed = -1,
                                .jobs = -1,
                                .rounds = -1,
                                .budget = -1,
                                .run = -1,
                                .device = -1,
                                .case_index = -1,
                                .timeout_s = -1};
    for (int i = 1; i < argc; i++) {
        options->json |= strcmp(argv[i], "--json") == 0;
        options->command_line = internf("%s %s", options->command_line, say_argument(argv[i]));
    }
    for (char **word = argv + 1; *word; word++) {
        if (!only_words && strcmp(*word, "--") == 0) {
            only_words = true;
        } else if (only_words || **word != '-') {
            if (!take_word(options, *word, err))
                return false;
        } else {
            const struct flag *flag = take_flag(options, &word, err);

            if (!flag)
                return false;
            g_ptr_array_add(given, (void *)flag);
        }
    }
    return check_whole(options, given, err);
}

void options_clear(struct options *options)
{
    g_clear_pointer(&options->only, g_array_unref);
    g_clear_pointer(&options->skip, g_array_unref);
    g_clear_pointer(&options->constants, g_array_unref);
    g_clear_pointer(&options->shapes, g_array_unref);
    g_clear_pointer(&options->dtypes, g_array_unref);
    g_clear_pointer(&options->arguments, g_array_unref);
}
