/* Reads chips from their files, each laid over the file of its architecture. */
#include "base/chip.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/yaml_file.h"

#include <math.h>
#include <string.h>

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

static bool read_constant(struct chip_constant *constant, const struct node *node, GError **err)
{
    static const char *const keys[] = {"value", "source", "uncalibrated", NULL};

    if (!node)
        return true;
    if (!node_check_keys(node, keys, err))
        return false;

    const struct node *value = node_get(node, "value");
    const struct node *source = node_get(node, "source");
    const struct node *guess = node_get(node, "uncalibrated");

    if (!value || !source == !guess)
        return fail_node(err, node, "'%s' needs a 'value', and either 'source' or 'uncalibrated'",
                         node->key);
    constant->calibrated = source != NULL;
    return read_positive(value, &constant->value, err) &&
           node_string(source ? source : guess, &constant->basis, err);
}

static bool read_model(struct chip *chip, const struct node *model, GError **err)
{
    const char *keys[MODEL_COUNT + 1] = {0};

    for (int i = 0; i < MODEL_COUNT; i++)
        keys[i] = chip->model[i].key = constant_key(i);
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
    static const char *const keys[] = {"name",         "architecture", "cube_cores",
                                       "vector_cores", "clock_mhz",    "ub_bytes",
                                       "l2_bytes",     "model",        NULL};
    int64_t cube_cores = chip->cube_cores;
    int64_t vector_cores = chip->vector_cores;

    if (!node_check_keys(root, keys, err) ||
        !node_string(node_get(root, "name"), &chip->name, err) ||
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

    if (!name)
        return fail_node(err, root, "a chip needs an 'architecture', such as dav-2201");
    if (!node_string(name, &chip->architecture, err))
        return false;

    const char *folder = paths_data(internf("chips/architectures/%s", chip->architecture));
    g_autoptr(GArray) files = folder_list(folder);

    if (LENGTH(files) == 0)
        return fail_node(err, name, "unknown architecture '%s'", chip->architecture);
    EACH (const char *, file, files) {
        const char *path = path_join(folder, *file);
        g_autoptr(Node) layer = yaml_file_load(path, path, err);

        if (!layer || !read_layer(chip, layer, err))
            return false;
    }
    return true;
}

static const char *first_missing_key(const struct chip *chip)
{
    const struct {
        const char *key;
        bool is_set;
    } facts[] = {
        {"name", chip->name != NULL},
        {"cube_cores", chip->cube_cores > 0},
        {"vector_cores", chip->vector_cores > 0},
        {"clock_mhz", chip->clock_mhz > 0},
        {"ub_bytes", chip->ub_bytes > 0},
        {"l2_bytes", chip->l2_bytes > 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (!facts[i].is_set)
            return facts[i].key;
    for (int i = 0; i < MODEL_COUNT; i++)
        if (!chip->model[i].basis)
            return chip->model[i].key;
    return NULL;
}

bool chip_load(struct chip *chip, const char *path, GError **err)
{
    g_autoptr(Node) root = yaml_file_load(path, path, err);

    *chip = (struct chip){0};
    if (!root || !read_architecture(chip, root, err) || !read_layer(chip, root, err))
        return false;

    const char *missing = first_missing_key(chip);

    return missing ? fail_node(err, root, "the chip lacks '%s'", missing) : true;
}

/* Puts the A2 parts (910B...) before the A3 parts (910_...). */
static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct chip *)a)->name, ((const struct chip *)b)->name);
}

static GArray *load_shipped_chips(GError **err)
{
    const char *folder = paths_data("chips");
    g_autoptr(GArray) names = folder_list(folder);
    g_autoptr(GArray) chips = NULL;

    EACH (const char *, name, names) {
        struct chip chip;

        if (!g_str_has_suffix(*name, ".yaml"))
            continue;
        if (!chip_load(&chip, path_join(folder, *name), err))
            return NULL;
        APPEND(&chips, &chip);
    }
    if (!chips) {
        (void)fail(err, STATUS_ENVIRONMENT, "no chip files in %s: install optim again", folder);
        return NULL;
    }
    g_array_sort(chips, compare_names);
    return g_steal_pointer(&chips);
}

static const GArray *shipped_chips(GError **err)
{
    static GMutex lock;
    static GArray *chips;

    g_mutex_lock(&lock);
    if (!chips)
        chips = load_shipped_chips(err);

    const GArray *loaded = chips;

    g_mutex_unlock(&lock);
    return loaded;
}

static const char *without_brand(const char *name)
{
    static const char brand[] = "Ascend";

    return g_ascii_strncasecmp(name, brand, strlen(brand)) == 0 ? name + strlen(brand) : name;
}

const struct chip *chip_find(const char *name, GError **err)
{
    const GArray *chips = shipped_chips(err);
    g_autoptr(GArray) known = NULL;

    if (!chips)
        return NULL;
    EACH (const struct chip, chip, chips) {
        if (g_ascii_strcasecmp(without_brand(chip->name), without_brand(name)) == 0)
            return chip;
        strings_add(&known, chip->name);
    }
    (void)fail(err, STATUS_BAD_INPUT, "unknown chip '%s'; the known ones are %s", name,
               strings_join(known, ", "));
    return NULL;
}

const struct chip *chip_sibling(const struct chip *chip, GError **err)
{
    const GArray *chips = shipped_chips(err);

    if (!chips)
        return NULL;
    EACH (const struct chip, other, chips)
        if (other->architecture == chip->architecture && other->vector_cores != chip->vector_cores)
            return other;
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
    return pow(pow(core_us, norm) + pow(memory_us, norm), 1 / norm);
}
