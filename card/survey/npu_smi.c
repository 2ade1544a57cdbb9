#include "card/survey/npu_smi.h"

#include "card/survey/gather.h"

#include <math.h>
#include <string.h>

#define MCU "Mcu" /* a board's controller, which is listed like a chip */

static double number_of(const char *digits)
{
    return digits ? g_ascii_strtod(digits, NULL) : NAN;
}

/* -1 unless it is a plain number. */
static int id_of(const char *word)
{
    guint64 id = 0;

    return word && g_ascii_string_to_unsigned(word, 10, 0, G_MAXINT, &id, NULL) ? (int)id : -1;
}

static char **split_by(const char *separator, const char *text)
{
    char **parts = g_regex_split_simple(separator, text, REGEX_BYTES, 0);

    for (char **part = parts; *part; part++)
        g_strstrip(*part);
    return parts;
}

static struct device *find_chip(GArray *devices, int npu, int chip)
{
    EACH (struct device, device, devices)
        if (device->npu == npu && device->chip == chip)
            return device;
    return NULL;
}

/* A new one has the logic id of its place in the list, until the mapping says otherwise. */
static struct device *find_or_add_chip(GArray **devices, int npu, int chip)
{
    struct device *known = find_chip(*devices, npu, chip);
    struct device added = device_at(npu, chip, (int)LENGTH(*devices));

    return known ? known : APPEND(devices, &added);
}

/* A table that gives no SoC for "Ascend910" does for "910B4". */
static void name_chip(struct device *device, const char *name)
{
    device->name = name;
    device->soc = device->smi_soc =
        name && g_ascii_isdigit(*name) ? internf("Ascend%s", name) : NULL;
}

/* A line of the overview's first table. The 950 has two cells before the middle one, the rest one.
 */
struct row {
    const char *identity; /* "0 910B4", then "0" or "1 3"; on the 950, then "" */
    const char *middle;   /* health, then the bus id */
    const char *figures;  /* power and so on, then load and memory */
};

static struct row row_of(char **cells, guint count)
{
    return (struct row){count > 3 ? internf("%s %s", cells[0], cells[1]) : intern(cells[0]),
                        intern(cells[count - 2]), intern(cells[count - 1])};
}

/* The last pair is HBM, or on a chip without any its only memory. */
static void read_chip(GArray **devices, struct row first, struct row second)
{
    int npu = id_of(first_match(first.identity, "^(\\d+)"));
    int chip = MAX(id_of(first_match(second.identity, "^(\\d+)")), 0);
    struct device *device = find_or_add_chip(devices, npu, chip);

    name_chip(device, first_match(first.identity, "^\\d+\\s+(.+)"));
    device->health = first.middle;
    device->aicore_percent = number_of(first_match(second.figures, "^([\\d.]+)\\s"));
    device->memory_used_mb = number_of(first_match(second.figures, "(\\d+)\\s*/\\s*\\d+$"));
    device->memory_total_mb = number_of(first_match(second.figures, "/\\s*(\\d+)$"));
}

static void read_process(GArray *devices, char **cells)
{
    struct device *device = find_chip(devices, id_of(first_match(cells[0], "^(\\d+)")),
                                      MAX(id_of(first_match(cells[0], "\\s(\\d+)$")), 0));
    struct device_process process = {id_of(cells[1]), intern(cells[2]),
                                     number_of(first_match(cells[3], "^(\\d+)"))};

    if (device && process.pid >= 0)
        APPEND(&device->processes, &process);
}

static void read_overview(GArray **devices, const char *overview)
{
    g_auto(GStrv) lines = g_strsplit(overview, "\n", -1);
    struct row first = {0};
    bool in_processes = false;

    for (char **line = lines; *line; line++) {
        const char *inside = first_match(*line, "^\\s*\\|(.*)\\|");
        g_auto(GStrv) cells = g_strsplit(inside ? inside : "", "|", -1);
        guint count = g_strv_length(cells);

        for (guint i = 0; i < count; i++)
            g_strstrip(cells[i]);
        in_processes |= first_match(inside, "(?i)(Process id)") != NULL;
        if (in_processes && count >= 4)
            read_process(*devices, cells);
        if (in_processes || count < 3)
            continue;
        struct row row = row_of(cells, count);

        if (first_match(row.identity, "^(\\d+)\\s+\\S*[A-Za-z]") ||
            (!first.identity && first_match(row.identity, "^(\\d+)\\s+\\S"))) {
            first = row;
        } else if (first.identity) {
            read_chip(devices, first, row);
            first = (struct row){0};
        }
    }
}

/* NULL if the table has no such column, or the line no such cell. */
static const char *cell_under(char **titles, char **cells, const char *title)
{
    for (; *titles && *cells; titles++, cells++)
        if (g_str_equal(*titles, title))
            return intern(*cells);
    return NULL;
}

/* The 950 has no logic ids, and goes by its physical ones. */
static void read_mapping_row(GArray **devices, char **titles, char **cells)
{
    const char *logic = cell_under(titles, cells, "Chip Logic ID");
    const char *name = cell_under(titles, cells, "Chip Name");
    int logic_id = id_of(logic ? logic : cell_under(titles, cells, "Chip Phy-ID"));
    int npu = id_of(cell_under(titles, cells, "NPU ID"));
    int chip = id_of(cell_under(titles, cells, "Chip ID"));

    if (logic_id < 0 || npu < 0 || chip < 0 || g_strcmp0(name, MCU) == 0)
        return;
    struct device *device = find_or_add_chip(devices, npu, chip);

    device->logic_id = logic_id;
    if (!device->name)
        name_chip(device, first_match(name, "^(?:Ascend )?(.+)"));
}

static void read_mapping(GArray **devices, const char *mapping)
{
    g_auto(GStrv) lines = split_by("\n", mapping);
    g_auto(GStrv) titles = NULL;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = split_by("\t\\s*|\\s{2,}", *line);

        if (titles)
            read_mapping_row(devices, titles, cells);
        else if (g_str_has_prefix(*line, "NPU ID"))
            titles = g_steal_pointer(&cells);
    }
}

GArray *npu_smi_devices(const char *overview, const char *mapping)
{
    GArray *devices = NULL;

    read_overview(&devices, overview ? overview : "");
    read_mapping(&devices, mapping ? mapping : "");
    return devices;
}

const char *npu_smi_version(const char *overview)
{
    return first_match(overview, "\\|\\s*npu-smi\\s+([^\\s|]+)");
}

const char *npu_smi_soc(const char *board)
{
    const char *chip = first_match(value_of(board, "Chip Name"), "^(?:Ascend ?)?(.+)");
    const char *variant = value_of(board, "NPU Name");

    if (!chip)
        return NULL;
    return variant ? internf("Ascend%s_%s", chip, variant) : internf("Ascend%s", chip);
}

bool npu_smi_says_held(const char *output)
{
    return first_match(output, "ret(?: is|=) ?(-8020|-8005)\\b") != NULL;
}
