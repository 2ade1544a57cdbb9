/* Reads and checks optim.yaml. */
#include "workspace/config.h"

#include "base/chip.h"
#include "base/files.h"
#include "base/stated_knob.h"
#include "base/yaml_file.h"

#include <string.h>

#define FORMAT_VERSION 1

static const struct config defaults = {
    .backend = "auto",
    .timeout_s = 60,
    .rounds = 3,
    .budget = 24,
    .gate = {.min_gain_percent = 3, .tie_percent = 1, .regression_percent = 3, .regression_us = 2},
    .npu = {.container_client = "docker", .device = -1, .build_timeout_s = 1800},
    .command = {.timeout_s = 1800},
    .timing = {.warmup = 10, .samples = 30, .sweeps = 10},
    /* The thresholds of the precision standard in Ascend/agent-skills. */
    .tolerance = {[OPTIM_FLOAT16] = 0x1p-10,
                  [OPTIM_BFLOAT16] = 0x1p-7,
                  [OPTIM_FLOAT32] = 0x1p-13,
                  [OPTIM_FLOAT64] = 0x1p-13},
};

static const char *const top_keys[] = {
    "format_version", "backend",   "soc",    "lang",    "python", "compiler", "seed",
    "jobs",           "timeout",   "rounds", "budget",  "only",   "skip",     "gate",
    "tolerance",      "operators", "npu",    "command", "timing", "rules",    NULL};
static const char *const gate_keys[] = {"min_gain_percent", "tie_percent", "regression_percent",
                                        "regression_us", NULL};
static const char *const operator_keys[] = {"schema",  "cases",     "reference", "include_dirs",
                                            "defines", "arguments", "prepare",   "check",
                                            "binding", "tests",     "knobs",     NULL};
static const char *const npu_keys[] = {
    "ssh",    "ssh_options", "container", "container_client", "conda",         "python", "cann",
    "device", "build",       "wheel",     "package",          "build_timeout", NULL};
static const char *const command_keys[] = {"build", "install", "check", "measure", "timeout", NULL};
static const char *const timing_keys[] = {"warmup", "samples", "sweeps", "regime", NULL};
static const char *const regimes[] = {"eager", "graph", NULL};
static const char *const backends[] = {"auto", "sim", "npu", "command", NULL};
static const char *const languages[] = {"en", "zh", NULL};

static bool is_blank(const struct node *node)
{
    return node->kind == NODE_MAP && !LENGTH(node->children);
}

/* A key without a value keeps its default. */
static const struct node *setting(const struct node *map, const char *key)
{
    const struct node *node = node_get(map, key);

    return node && !is_blank(node) ? node : NULL;
}

static bool read_choice(const struct node *node, const char *const *choices, const char **out,
                        GError **err)
{
    if (!node_string(node, out, err))
        return false;
    if (!node)
        return true;
    for (const char *const *choice = choices; *choice; choice++) {
        if (g_ascii_strcasecmp(*choice, *out) == 0) {
            *out = intern(*choice);
            return true;
        }
    }
    g_autofree char *known = g_strjoinv(", ", (char **)choices);
    return fail_node(err, node, "'%s' cannot be '%s'; use one of %s", node->key, *out, known);
}

static bool read_count(const struct node *node, int low, int high, int *out, GError **err)
{
    int64_t value = *out;

    if (!node_int(node, &value, err))
        return false;
    if (node && (value < low || value > high))
        return fail_node(err, node, "'%s' is %s; it must be from %d to %d", node->key, node->scalar,
                         low, high);
    *out = (int)value;
    return true;
}

static bool read_amount(const struct node *node, int high, double *out, GError **err)
{
    if (!node_double(node, out, err))
        return false;
    if (node && !(*out >= 0 && *out <= high))
        return fail_node(err, node, "'%s' is %s; it must be from 0 to %d", node->key, node->scalar,
                         high);
    return true;
}

static bool read_positive(const struct node *node, int limit, double *out, GError **err)
{
    if (!node_double(node, out, err))
        return false;
    if (node && !(*out > 0 && *out < limit))
        return fail_node(err, node, "'%s' is %s; it must be above 0 and below %d", node->key,
                         node->scalar, limit);
    return true;
}

static bool read_seed(const struct node *node, int64_t *out, GError **err)
{
    if (!node_int(node, out, err))
        return false;
    if (node && *out < 0)
        return fail_node(err, node, "'seed' is %s; it must not be negative", node->scalar);
    return true;
}

static bool check_version(const struct node *node, GError **err)
{
    int version = FORMAT_VERSION;

    if (!read_count(node, 1, G_MAXINT, &version, err))
        return false;
    if (node && version > FORMAT_VERSION)
        return fail_node(err, node,
                         "this file has format_version %d, and this optim reads only %d; "
                         "install a newer optim",
                         version, FORMAT_VERSION);
    return true;
}

static bool read_gate(const struct node *map, struct gate_limits *gate, GError **err)
{
    return node_check_keys(map, gate_keys, err) &&
           read_amount(setting(map, "min_gain_percent"), 1000, &gate->min_gain_percent, err) &&
           read_amount(setting(map, "tie_percent"), 100, &gate->tie_percent, err) &&
           read_amount(setting(map, "regression_percent"), 1000, &gate->regression_percent, err) &&
           read_amount(setting(map, "regression_us"), 1000000, &gate->regression_us, err);
}

static bool read_tolerances(const struct node *map, double *tolerance, GError **err)
{
    if (!map)
        return true;
    if (map->kind != NODE_MAP)
        return fail_node(err, map,
                         "'tolerance' must map float types to limits, as in "
                         "'tolerance: {float16: 0.001}'");
    EACH (const struct node, entry, map->children) {
        enum optim_dtype dtype;

        if (!dtype_parse(entry->key, &dtype) || !dtype_is_float(dtype))
            return fail_node(err, entry,
                             "'%s' has no tolerance; use float16, bfloat16, float32 or float64 "
                             "(integers must match exactly)",
                             entry->key);
        if (!read_positive(entry, 1, &tolerance[dtype], err))
            return false;
    }
    return true;
}

static bool read_defines(const struct node *node, GArray **defines, GError **err)
{
    if (!node_strings(node, defines, err))
        return false;
    if (!node)
        return true;
    EACH (const char *, define, *defines) {
        if (g_str_has_prefix(*define, "-D"))
            *define = intern(*define + 2);
        if (!g_regex_match_simple("^[A-Za-z_]\\w*(=.*)?$", *define, 0, 0))
            return fail_node(err, node, "'%s' is not a define; write NAME or NAME=VALUE", *define);
    }
    return true;
}

/* A list, or one string of words as a shell would split it. */
static bool read_words(const struct node *node, struct stated_words *out, GError **err)
{
    g_auto(GStrv) words = NULL;

    out->is_stated = node != NULL;
    if (!node || !node->scalar)
        return node_strings(node, &out->words, err);
    if (*node->scalar && !g_shell_parse_argv(node->scalar, NULL, &words, NULL))
        return fail_node(err, node, "'%s' has a quote that is not closed", node->key);
    for (char **word = words; word && *word; word++)
        strings_add(&out->words, *word);
    return true;
}

static bool read_binding(const struct node *map, GArray **binding, GError **err)
{
    if (map && map->kind != NODE_MAP)
        return fail_node(err, map, "'binding' must map each parameter to a Python expression");
    EACH (const struct node, entry, map ? map->children : NULL) {
        struct bound_parameter bound = {entry->key, entry->scalar, entry->at.line};

        if (!entry->scalar)
            return fail_node(err, entry, "'%s' must be a Python expression; put it in quotes",
                             entry->key);
        APPEND(binding, &bound);
    }
    return true;
}

static bool read_knob(const struct node *entry, struct stated_knob *knob, GError **err)
{
    if (entry->kind != NODE_LIST)
        return fail_node(err, entry,
                         "the knob '%s' needs a list of the values to try, such as [1024, 2048], "
                         "or [] to be left alone",
                         entry->key);
    EACH (const struct node, item, entry->children) {
        int64_t value = 0;

        /* A leading zero is the rest of "1,024", or is octal. */
        if (!node_int(item, &value, NULL) || value < 1 || value > INT32_MAX || *item->scalar == '0')
            return fail_node(err, item,
                             "the knob '%s' cannot be '%s'; its values must be whole numbers from "
                             "1 to %d, with commas only between them",
                             entry->key, item->scalar ? item->scalar : "", INT32_MAX);
        APPEND(&knob->values, &value);
    }
    return true;
}

static bool read_knobs(const struct node *map, GArray **knobs, GError **err)
{
    if (map && map->kind != NODE_MAP)
        return fail_node(err, map,
                         "'knobs' must map each constant's name to its values, as in "
                         "'knobs: {TILE_LENGTH: [1024, 2048]}'");
    EACH (const struct node, entry, map ? map->children : NULL)
        if (!read_knob(entry, APPEND(knobs, (&(struct stated_knob){entry->key, .at = entry->at})),
                       err))
            return false;
    return true;
}

static bool read_operator(const struct node *map, struct operator_settings *settings, GError **err)
{
    return node_check_keys(map, operator_keys, err) &&
           node_string(setting(map, "schema"), &settings->schema, err) &&
           node_string(setting(map, "cases"), &settings->cases, err) &&
           node_string(setting(map, "reference"), &settings->reference, err) &&
           node_string(setting(map, "tests"), &settings->tests, err) &&
           node_strings(setting(map, "include_dirs"), &settings->include_dirs, err) &&
           read_defines(setting(map, "defines"), &settings->defines, err) &&
           read_binding(setting(map, "binding"), &settings->binding, err) &&
           read_knobs(setting(map, "knobs"), &settings->knobs, err) &&
           read_words(setting(map, "arguments"), &settings->arguments, err) &&
           read_words(setting(map, "prepare"), &settings->prepare, err) &&
           read_words(setting(map, "check"), &settings->check, err);
}

static bool read_operators(const struct node *map, GArray **operators, GError **err)
{
    if (!map)
        return true;
    if (map->kind != NODE_MAP)
        return fail_node(err, map, "'operators' must map each operator's name to its settings");
    EACH (const struct node, entry, map->children) {
        struct operator_settings named = {.name = entry->key, .line = entry->at.line};
        struct operator_settings *settings = APPEND(operators, &named);

        if (!read_operator(entry, settings, err))
            return false;
    }
    return true;
}

static bool read_npu(const struct node *map, struct npu_settings *npu, GError **err)
{
    struct stated_words options = {0};
    bool has_options = node_check_keys(map, npu_keys, err) &&
                       read_words(setting(map, "ssh_options"), &options, err);

    npu->is_configured = map != NULL;
    npu->ssh_options = options.words;
    return has_options && node_string(setting(map, "ssh"), &npu->ssh, err) &&
           node_string(setting(map, "container"), &npu->container, err) &&
           node_string(setting(map, "container_client"), &npu->container_client, err) &&
           node_string(setting(map, "conda"), &npu->conda, err) &&
           node_string(setting(map, "python"), &npu->python, err) &&
           node_string(setting(map, "cann"), &npu->cann, err) &&
           read_count(setting(map, "device"), 0, 1023, &npu->device, err) &&
           node_string(setting(map, "build"), &npu->build, err) &&
           node_string(setting(map, "wheel"), &npu->wheel, err) &&
           node_string(setting(map, "package"), &npu->package, err) &&
           read_positive(setting(map, "build_timeout"), 1000000, &npu->build_timeout_s, err);
}

static bool read_command(const struct node *map, struct command_settings *command, GError **err)
{
    return node_check_keys(map, command_keys, err) &&
           node_string(setting(map, "build"), &command->build, err) &&
           node_string(setting(map, "install"), &command->install, err) &&
           node_string(setting(map, "check"), &command->check, err) &&
           node_string(setting(map, "measure"), &command->measure, err) &&
           read_positive(setting(map, "timeout"), 1000000, &command->timeout_s, err);
}

/* Two sweeps are the fewest that give a confidence interval. */
static bool read_timing(const struct node *map, struct timing_settings *timing, GError **err)
{
    const char *regime = regimes[0];

    if (!node_check_keys(map, timing_keys, err) ||
        !read_count(setting(map, "warmup"), 0, 10000, &timing->warmup, err) ||
        !read_count(setting(map, "samples"), 2, 10000, &timing->samples, err) ||
        !read_count(setting(map, "sweeps"), 2, 1000, &timing->sweeps, err) ||
        !read_choice(setting(map, "regime"), regimes, &regime, err))
        return false;
    timing->sweeps = MIN(timing->sweeps, timing->samples);
    timing->graph = strcmp(regime, "graph") == 0;
    return true;
}

static bool read_settings(const struct node *top, struct config *config, GError **err)
{
    /* The version comes first: a newer file has keys that are unknown here. */
    return check_version(setting(top, "format_version"), err) &&
           node_check_keys(top, top_keys, err) &&
           read_choice(setting(top, "backend"), backends, &config->backend, err) &&
           node_string(setting(top, "soc"), &config->soc, err) &&
           read_choice(setting(top, "lang"), languages, &config->lang, err) &&
           node_string(setting(top, "python"), &config->python, err) &&
           node_string(setting(top, "compiler"), &config->compiler, err) &&
           read_seed(setting(top, "seed"), &config->seed, err) &&
           read_count(setting(top, "jobs"), 0, 1024, &config->jobs, err) &&
           read_positive(setting(top, "timeout"), 1000000, &config->timeout_s, err) &&
           read_count(setting(top, "rounds"), 0, 1000, &config->rounds, err) &&
           read_count(setting(top, "budget"), 1, 100000, &config->budget, err) &&
           node_strings(setting(top, "only"), &config->only, err) &&
           node_strings(setting(top, "skip"), &config->skip, err) &&
           read_gate(setting(top, "gate"), &config->gate, err) &&
           read_tolerances(setting(top, "tolerance"), config->tolerance, err) &&
           read_npu(setting(top, "npu"), &config->npu, err) &&
           read_command(setting(top, "command"), &config->command, err) &&
           read_timing(setting(top, "timing"), &config->timing, err) &&
           read_operators(setting(top, "operators"), &config->operators, err);
}

/* A program given by a path is found from the project root, wherever optim is started. */
static const char *anchor_program(const char *root, const char *program)
{
    return program && strchr(program, '/') ? path_join(root, program) : program;
}

bool config_load(struct config *config, const char *root, GError **err)
{
    const char *path = path_join(root, CONFIG_FILE);

    *config = defaults;
    config->backend = intern(defaults.backend);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    config->file = yaml_file_load(path, CONFIG_FILE, err);
    if (!config->file || !read_settings(config->file, config, err))
        return false;
    config->rules = setting(config->file, "rules");
    config->python = anchor_program(root, config->python);
    config->compiler = anchor_program(root, config->compiler);
    if (config->soc && chip_names_file(config->soc))
        config->soc = path_join(root, config->soc);
    return true;
}

const struct operator_settings *config_operator(const struct config *config, const char *name)
{
    EACH (const struct operator_settings, settings, config->operators)
        if (g_strcmp0(settings->name, name) == 0)
            return settings;
    return NULL;
}

void config_clear(struct config *config)
{
    EACH (struct operator_settings, settings, config->operators) {
        g_clear_pointer(&settings->include_dirs, g_array_unref);
        g_clear_pointer(&settings->binding, g_array_unref);
        EACH (struct stated_knob, knob, settings->knobs)
            g_clear_pointer(&knob->values, g_array_unref);
        g_clear_pointer(&settings->knobs, g_array_unref);
        g_clear_pointer(&settings->defines, g_array_unref);
        g_clear_pointer(&settings->arguments.words, g_array_unref);
        g_clear_pointer(&settings->prepare.words, g_array_unref);
        g_clear_pointer(&settings->check.words, g_array_unref);
    }
    g_clear_pointer(&config->operators, g_array_unref);
    g_clear_pointer(&config->npu.ssh_options, g_array_unref);
    g_clear_pointer(&config->only, g_array_unref);
    g_clear_pointer(&config->skip, g_array_unref);
    node_free(config->file);
    *config = (struct config){0};
}
