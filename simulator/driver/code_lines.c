/* Asks addr2line, once for each address. */
#include "simulator/driver/code_lines.h"

#include "simulator/driver/project_path.h"
#include "simulator/driver/toolchain.h"
#include "simulator/protocol.h"

#include <stdlib.h>
#include <string.h>

/* A site that the runner names otherwise than evidence does. */
struct spelling {
    struct location spelt;
    struct location at;
};

struct code_lines {
    GMutex lock;
    GHashTable *known; /* interned "code:<library>:<offset>" to struct location */
    GArray *spellings; /* struct spelling */
};

/* One pass over the places of an outcome. The first collects the new addresses, so that one run of
 * addr2line serves them all, and the second replaces them. */
struct pass {
    struct code_lines *lines;
    bool replacing;
    GArray *unknown; /* struct location */
};

struct code_lines *code_lines_new(void)
{
    struct code_lines *lines = g_new0(struct code_lines, 1);

    g_mutex_init(&lines->lock);
    lines->known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return lines;
}

void code_lines_free(struct code_lines *lines)
{
    g_mutex_clear(&lines->lock);
    g_hash_table_unref(lines->known);
    g_clear_pointer(&lines->spellings, g_array_unref);
    g_free(lines);
}

static char *address_key(struct location address)
{
    return (char *)internf("%s:%d", address.file, address.line);
}

static void visit_address(struct pass *pass, struct location *at)
{
    const struct location *known = g_hash_table_lookup(pass->lines->known, address_key(*at));

    if (!known)
        APPEND(&pass->unknown, at);
    else if (pass->replacing)
        *at = *known;
}

static void visit_stack(struct pass *pass, struct location *at)
{
    g_auto(GStrv) frames = g_strsplit(at->file + strlen(CODE_STACK_PREFIX), "\n", -1);
    struct location innermost = {0};

    for (char **frame = frames; *frame; frame++) {
        const char *colon = strrchr(*frame, ':');

        if (!colon)
            continue;

        struct location place = {internf("%.*s", (int)(colon - *frame), *frame),
                                 (int)strtol(colon + 1, NULL, 10)};

        visit_address(pass, &place);
        innermost = innermost.file ? innermost : place;
    }
    if (pass->replacing)
        *at = innermost;
}

static void visit_location(struct pass *pass, struct location *at)
{
    if (!at->file)
        return;
    if (g_str_has_prefix(at->file, CODE_STACK_PREFIX))
        visit_stack(pass, at);
    else if (g_str_has_prefix(at->file, CODE_LOCATION_PREFIX))
        visit_address(pass, at);
    else
        at->file = path_tidy(at->file);
}

static gboolean visit_mention(const GMatchInfo *match, GString *message, void *context)
{
    g_autofree char *file = g_match_info_fetch(match, 1);
    g_autofree char *offset = g_match_info_fetch(match, 2);
    struct location at = {intern(file), (int)strtol(offset, NULL, 10)};

    visit_location(context, &at);
    if (at.file)
        g_string_append_printf(message, "%s:%d", at.file, at.line);
    else
        g_string_append(message, "an unknown line");
    return false;
}

static void visit_message(struct pass *pass, const char **message)
{
    if (!*message || !strstr(*message, CODE_LOCATION_PREFIX))
        return;

    g_autoptr(GRegex) mention =
        g_regex_new("(" CODE_LOCATION_PREFIX "/.*?\\.so):(\\d+)", REGEX_BYTES, 0, NULL);
    g_autofree char *visited =
        g_regex_replace_eval(mention, *message, -1, 0, 0, visit_mention, pass, NULL);
    *message = intern(visited);
}

static void visit_site(struct pass *pass, struct location *at)
{
    struct location spelt = *at;

    visit_location(pass, at);
    if (is_same_place(*at, spelt))
        return;
    EACH (const struct spelling, known, pass->lines->spellings)
        if (is_same_place(known->spelt, spelt))
            return;
    APPEND(&pass->lines->spellings, (&(struct spelling){spelt, *at}));
}

static void visit_outcome(struct pass *pass, struct outcome *outcome)
{
    visit_location(pass, &outcome->at);
    visit_message(pass, &outcome->message);
    EACH (struct fault, fault, outcome->faults) {
        visit_location(pass, &fault->at);
        visit_message(pass, &fault->message);
    }
    EACH (struct site_stats, site, outcome->evidence.sites)
        visit_site(pass, &site->at);
    EACH (struct habit, habit, outcome->evidence.habits) {
        visit_location(pass, &habit->at);
        visit_location(pass, &habit->other);
    }
    EACH (struct timeline_site, site, outcome->timeline.sites)
        visit_location(pass, &site->at);
}

/* A frame is "file:line", perhaps with " (discriminator 2)" after it. */
static struct location project_frame(const char *frame)
{
    const char *colon = strrchr(frame, ':');
    int line = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    const char *file =
        line > 0 ? project_path(internf("%.*s", (int)(colon - frame), frame), NULL) : NULL;

    return (struct location){file, file ? line : 0};
}

/* addr2line prints each address, and below it the frames, innermost first. */
static void learn(struct code_lines *lines, const char *file, const char *output)
{
    g_auto(GStrv) rows = g_strsplit(output, "\n", -1);
    struct location *current = NULL;

    for (char **row = rows; *row; row++) {
        if (g_str_has_prefix(*row, "0x")) {
            current = g_new0(struct location, 1);
            g_hash_table_insert(lines->known,
                                address_key((struct location){file, (int)strtol(*row, NULL, 16)}),
                                current);
        } else if (current && !current->file) {
            *current = project_frame(*row);
        }
    }
}

static bool look_up(struct code_lines *lines, const char *file, const GArray *addresses,
                    GError **err)
{
    g_autoptr(GArray) command = NULL;
    g_auto(ProcessResult) result = {0};

    words_add(&command, "addr2line", "-a", "-i", "-e", file + strlen(CODE_LOCATION_PREFIX), NULL);
    EACH (struct location, address, addresses)
        if (address->file == file)
            strings_add_once(&command, internf("%#x", address->line));
    if (!tool_check(command, 0, &result, err))
        return false;
    learn(lines, file, result.out->str);
    return true;
}

static bool replace_addresses(struct code_lines *lines, struct outcome *outcome, GError **err)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lines->lock);
    struct pass pass = {lines, false, NULL};
    bool found = true;

    visit_outcome(&pass, outcome);
    EACH (struct location, address, pass.unknown)
        if (found && !g_hash_table_contains(lines->known, address_key(*address)))
            found = look_up(lines, address->file, pass.unknown, err);
    pass.replacing = true;
    visit_outcome(&pass, outcome);
    g_clear_pointer(&pass.unknown, g_array_unref);
    return found;
}

static void merge_faults(struct outcome *outcome)
{
    g_autoptr(GArray) all = g_steal_pointer(&outcome->faults);

    EACH (struct fault, fault, all)
        faults_add(&outcome->faults, fault);
}

static int compare_places(const void *first, const void *second)
{
    const struct site_stats *a = first;
    const struct site_stats *b = second;
    int order = g_strcmp0(a->at.file, b->at.file);

    return order ? order : a->at.line - b->at.line;
}

static bool absorb(struct site_stats *site, const struct site_stats *other)
{
    if (compare_places(site, other) != 0 || site->api != other->api || site->kind != other->kind ||
        site->dtype != other->dtype)
        return false;
    site->calls += other->calls;
    site->bytes += other->bytes;
    site->bursts += other->bursts;
    site->truncated_calls += other->truncated_calls;
    site->stepped_calls += other->stepped_calls;
    site->busy_us += other->busy_us;
    site->stalled_on = other->stall_us > site->stall_us ? other->stalled_on : site->stalled_on;
    site->stall_us += other->stall_us;
    site->max_bytes = MAX(site->max_bytes, other->max_bytes);
    site->max_repeat = MAX(site->max_repeat, other->max_repeat);
    return true;
}

static void merge_sites(struct evidence *evidence)
{
    g_autoptr(GArray) all = g_steal_pointer(&evidence->sites);

    EACH (struct site_stats, site, all) {
        bool absorbed = false;

        EACH (struct site_stats, kept, evidence->sites)
            absorbed = absorbed || absorb(kept, site);
        if (!absorbed)
            APPEND(&evidence->sites, site);
    }
    if (evidence->sites)
        g_array_sort(evidence->sites, compare_places);
}

bool code_lines_resolve(struct code_lines *lines, struct outcome *outcome, GError **err)
{
    if (!replace_addresses(lines, outcome, err))
        return false;
    merge_faults(outcome);
    merge_sites(&outcome->evidence);
    EACH (struct buffer_stats, buffer, outcome->evidence.buffers)
        if (buffer->at.file)
            buffer->at.file = path_tidy(buffer->at.file);
    return true;
}

void code_lines_add_spellings(struct code_lines *lines, struct scenario *scenario)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lines->lock);
    guint count = LENGTH(scenario->lines);

    for (guint i = 0; i < count; i++) {
        struct location at = *AT(scenario->lines, struct location, i);

        EACH (const struct spelling, known, lines->spellings) {
            if (known->at.line != at.line || known->at.file != intern(at.file))
                continue;
            APPEND(&scenario->lines, &known->spelt);
            if (i < LENGTH(scenario->shares))
                APPEND(&scenario->shares, &(double){*AT(scenario->shares, double, i)});
        }
    }
}
