/* Reads chips from their files, each laid over the file of its architecture. */
#include "base/chip.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/yaml_file.h"

#include <math.h>
#include <string.h>

#define BRAND "Ascend"
#define WIDEST_SCALE 1e12 /* of a number or its inverse, so that times stay finite */

static const char *constant_key(enum model_constant constant)
{
#define MODEL_NAME(name) #name,
    static const char *const names[] = {MODEL_CONSTANTS(MODEL_NAME)};
    g_autofree char *key = g_ascii_strdown(names[constant], -1);

    return intern(key);
}

static bool read_positive(const struct node *node, double *out, GError **err)
{
    if (!node_double(node, out, err))
        return false;
    if (node && !(isfinite(*out) && *out > 0))
        return fail_node(err, node, "'%s' must be above zero", node->key);
    if (node && MAX(*out, 1 / *out) > WIDEST_SCALE)
        return fail_node(err, node, "'%s' must be from %g to %g", node->key, 1 / WIDEST_SCALE,
                         WIDEST_SCALE);
    return true;
}

static bool read_count(const struct node *node, int64_t limit, int64_t *out, GError **err)
{
    if (!node_int(node, out, err))
        return false;
    if (node && (*out < 1 || *out > limit))
        return fail_node(err, node, "'%s' must be from 1 to %" G_GINT64_FORMAT, node->key, limit);
    return true;
}

static bool read_freedom(struct chip_constant *constant, const struct node *node, GError **err)
{
    const struct node *fit = node_get(node, "fit");

    if (fit && g_strcmp0(fit->scalar, "true") != 0 && g_strcmp0(fit->scalar, "false") != 0)
        return fail_node(err, fit, "'fit' must be true or false");
    if (fit)
        constant->fits = strcmp(fit->scalar, "true") == 0;
    if (!read_positive(node_get(node, "least"), &constant->least, err) ||
        !read_positive(node_get(node, "most"), &constant->most, err))
        return false;
    if (constant->value < constant->least)
        return fail_node(err, node, "'%s' must be at least %g", node->key, constant->least);
    if (constant->value > constant->most)
        return fail_node(err, node, "'%s' must be at most %g", node->key, constant->most);
    return true;
}

static bool read_constant(struct chip_constant *constant, const struct node *node, GError **err)
{
    static const char *const keys[] = {"value", "source", "uncalibrated", "fit", "least",
                                       "most",  NULL};

    if (!node)
        return true;
    if (!node_check_keys(node, keys, err))
        return false;

    const struct node *value = node_get(node, "value");
    const struct node *source = node_get(node, "source");
    const struct node *guess = node_get(node, "uncalibrated");

    if (!value || !value->scalar || !source == !guess || !(source ? source : guess)->scalar)
        return fail_node(err, node, "'%s' needs a 'value', and either 'source' or 'uncalibrated'",
                         node->key);
    constant->calibrated = source != NULL;
    return read_positive(value, &constant->value, err) &&
           node_string(source ? source : guess, &constant->basis, err) &&
           read_freedom(constant, node, err);
}

static bool read_model(struct chip *chip, const struct node *model, GError **err)
{
    const char *keys[MODEL_COUNT + 1] = {0};

    for (int i = 0; i < MODEL_COUNT; i++)
        keys[i] = chip->model[i].key;
    if (!node_check_keys(model, keys, err))
        return false;
    for (int i = 0; i < MODEL_COUNT; i++)
        if (!read_constant(&chip->model[i], node_get(model, keys[i]), err))
            return false;
    return true;
}

/* Sets what the file states, and leaves the rest. */
static bool read_layer(struct chip *chip, const struct node *root, GError **err)
{
    static const char *const keys[] = {
        "name",     "architecture", "cube_cores",     "vector_cores", "clock_mhz", "ub_bytes",
        "l2_bytes", "model",        "format_version", "calibration",  NULL};
    int64_t cube_cores = chip->cube_cores;
    int64_t vector_cores = chip->vector_cores;

    if (!node_check_keys(root, keys, err) ||
        !node_string(node_get(root, "name"), &chip->name, err) ||
        !node_string(node_get(root, "calibration"), &chip->calibration, err) ||
        !read_count(node_get(root, "cube_cores"), CHIP_CORE_LIMIT, &cube_cores, err) ||
        !read_count(node_get(root, "vector_cores"), CHIP_CORE_LIMIT, &vector_cores, err) ||
        !read_positive(node_get(root, "clock_mhz"), &chip->clock_mhz, err) ||
        !read_count(node_get(root, "ub_bytes"), CHIP_UB_LIMIT, &chip->ub_bytes, err) ||
        !read_count(node_get(root, "l2_bytes"), INT64_MAX, &chip->l2_bytes, err))
        return false;
    chip->cube_cores = (int)cube_cores;
    chip->vector_cores = (int)vector_cores;
    return read_model(chip, node_get(root, "model"), err);
}

static bool read_architecture(struct chip *chip, const struct node *root, GError **err)
{
    const struct node *name = node_get(root, "architecture");

    if (!name || !name->scalar)
        return fail_node(err, root, "a chip needs an 'architecture', such as dav-2201");
    if (!node_string(name, &chip->architecture, err))
        return false;

    const char *folder = paths_data(internf("chips/architectures/%s", chip->architecture));
    g_autoptr(GArray) files = folder_list(folder);

    if (LENGTH(files) == 0 || !*chip->architecture || strpbrk(chip->architecture, "./"))
        return fail_node(err, name, "unknown architecture '%s'", chip->architecture);
    EACH (const char *, file, files) {
        const char *path = path_join(folder, *file);
        g_autoptr(Node) layer = yaml_file_load(path, path, err);

        if (!layer || !read_layer(chip, layer, err))
            return false;
    }
    return true;
}

/* The layer never outvotes its architecture: a value that is no longer free, or within range, is
 * passed over. So chips still load after a change to the model, and can be fitted again. */
static bool read_fitted(struct chip *chip, GError **err)
{
    const char *path = paths_data(internf("chips/fitted/%s.yaml", chip->architecture));

    if (!path_is_file(path))
        return true;
    g_autoptr(Node) root = yaml_file_load(path, path, err);
    const struct node *model = node_get(root, "model");

    for (struct chip_constant *each = chip->model; each < chip->model + MODEL_COUNT; each++) {
        struct chip_constant fitted = {.most = INFINITY};

        if (!read_constant(&fitted, node_get(model, each->key), err))
            return false;
        if (!each->fits || !fitted.basis || fitted.value < each->least || fitted.value > each->most)
            continue;
        each->value = fitted.value;
        each->calibrated = fitted.calibrated;
        each->basis = fitted.basis;
    }
    return root != NULL;
}

static bool check_version(const struct node *root, GError **err)
{
    const struct node *node = node_get(root, "format_version");
    int64_t version = CHIP_FORMAT_VERSION;

    return node_int(node, &version, err) &&
           (version == CHIP_FORMAT_VERSION ||
            fail_node(err, node,
                      "this optim reads chip files of format_version %d. Use the optim that wrote "
                      "the file, or run `optim calibrate` again",
                      CHIP_FORMAT_VERSION));
}

static const char *first_missing_key(const struct chip *chip)
{
    const struct {
        const char *key;
        bool is_set;
    } facts[] = {
        {"name", chip->name && *chip->name},      {"cube_cores", chip->cube_cores > 0},
        {"vector_cores", chip->vector_cores > 0}, {"clock_mhz", chip->clock_mhz > 0},
        {"ub_bytes", chip->ub_bytes > 0},         {"l2_bytes", chip->l2_bytes > 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (!facts[i].is_set)
            return facts[i].key;
    for (int i = 0; i < MODEL_COUNT; i++)
        if (!chip->model[i].basis)
            return chip->model[i].key;
    return NULL;
}

static bool load(struct chip *chip, const char *path, bool with_fitted, GError **err)
{
    g_autoptr(Node) root = yaml_file_load(path, path, err);

    *chip = (struct chip){0};
    for (int i = 0; i < MODEL_COUNT; i++)
        chip->model[i] = (struct chip_constant){.key = constant_key(i), .most = INFINITY};
    if (!root || !check_version(root, err) || !read_architecture(chip, root, err) ||
        (with_fitted && !read_fitted(chip, err)) || !read_layer(chip, root, err))
        return false;
    for (int i = 0; i < MODEL_COUNT; i++)
        chip->model[i].is_own = node_get(node_get(root, "model"), chip->model[i].key) != NULL;

    const char *missing = first_missing_key(chip);

    return missing ? fail_node(err, root, "the chip lacks '%s'", missing) : true;
}

bool chip_load(struct chip *chip, const char *path, GError **err)
{
    return load(chip, path, true, err);
}

static const char *without_brand(const char *name)
{
    return g_ascii_strncasecmp(name, BRAND, strlen(BRAND)) == 0 ? name + strlen(BRAND) : name;
}

/* A chip's file is named for it, so that finding one chip reads no other. */
static const char *shipped_file(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(internf(BRAND "%s", without_brand(name)), -1);

    return paths_data(internf("chips/%s.yaml", lower));
}

/* Sorted, which puts the A2 parts (910B...) before the A3 parts (910_...). */
static GArray *shipped_names(void)
{
    g_autoptr(GArray) files = folder_list(paths_data("chips"));
    GArray *names = NULL;

    EACH (const char *, file, files) {
        if (!g_str_has_suffix(*file, ".yaml"))
            continue;
        const char *part = without_brand(*file);
        g_autofree char *upper = g_ascii_strup(part, strrchr(part, '.') - part);

        strings_add(&names, internf(BRAND "%s", upper));
    }
    if (names)
        strings_sort(names);
    return names;
}

bool chip_load_priors(struct chip *priors, const struct chip *chip, GError **err)
{
    bool loaded = load(priors, chip->file ? chip->file : shipped_file(chip->name), false, err);

    priors->file = chip->file;
    return loaded;
}

/* Reads each file once. */
static const struct chip *loaded_chip(const char *path, bool is_shipped, GError **err)
{
    static GMutex lock;
    static GHashTable *chips;
    struct chip fresh;

    g_mutex_lock(&lock);
    if (!chips)
        chips = g_hash_table_new(g_str_hash, g_str_equal);
    struct chip *chip = g_hash_table_lookup(chips, path);

    if (!chip && chip_load(&fresh, path, err)) {
        fresh.file = is_shipped ? NULL : path;
        chip = g_memdup2(&fresh, sizeof fresh);
        g_hash_table_insert(chips, (void *)path, chip);
    }
    g_mutex_unlock(&lock);
    return chip;
}

static void refuse_name(const char *name, GError **err)
{
    g_autoptr(GArray) known = shipped_names();

    if (!known)
        (void)fail(err, STATUS_ENVIRONMENT, "no chip files in %s: install optim again",
                   paths_data("chips"));
    else
        (void)fail(err, STATUS_BAD_INPUT,
                   "unknown chip '%s'; the known ones are %s. Or name a chip file, such as "
                   "my-card.yaml",
                   name, strings_join(known, ", "));
}

bool chip_names_file(const char *name)
{
    return strchr(name, '/') || g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml");
}

const struct chip *chip_find(const char *name, GError **err)
{
    if (chip_names_file(name)) {
        g_autofree char *path = g_canonicalize_filename(name, NULL);

        return loaded_chip(intern(path), false, err);
    }
    if (path_is_file(shipped_file(name)))
        return loaded_chip(shipped_file(name), true, err);
    refuse_name(name, err);
    return NULL;
}

const char *chip_address(const struct chip *chip)
{
    return chip->file ? chip->file : chip->name;
}

const char *chip_digest(const struct chip *chip)
{
    g_autoptr(GString) all = g_string_new(NULL);

    g_string_printf(all, "%s %s %d %d %a %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, chip->name,
                    chip->architecture, chip->cube_cores, chip->vector_cores, chip->clock_mhz,
                    chip->ub_bytes, chip->l2_bytes);
    for (int i = 0; i < MODEL_COUNT; i++)
        g_string_append_printf(all, " %s %a %d", chip->model[i].key, chip->model[i].value,
                               chip->model[i].calibrated);
    return digest_bytes(all->str, all->len);
}

const struct chip *chip_sibling(const struct chip *chip, GError **err)
{
    g_autoptr(GArray) names = shipped_names();

    EACH (const char *, name, names) {
        const struct chip *other = chip_find(*name, err);

        if (!other || (other->architecture == chip->architecture &&
                       other->vector_cores != chip->vector_cores))
            return other;
    }
    (void)fail(err, STATUS_ENVIRONMENT, "no chip is like %s with another number of cores",
               chip->name);
    return NULL;
}

double chip_constant(const struct chip *chip, enum model_constant constant)
{
    return chip->model[constant].value;
}

double chip_cycles_us(const struct chip *chip, enum model_constant cycles)
{
    return chip_constant(chip, cycles) / chip->clock_mhz;
}

double chip_contended_us(const struct chip *chip, double core_us, double memory_us)
{
    double norm = chip_constant(chip, MODEL_CONTENTION_NORM);
    double longer_us = MAX(core_us, memory_us), shorter_us = MIN(core_us, memory_us);

    /* Only the ratio is raised, since a time would overflow under a large norm. */
    return longer_us > 0 ? longer_us * pow(1 + pow(shorter_us / longer_us, norm), 1 / norm) : 0;
}
