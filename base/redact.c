/* The words that are known to be private, and the order in which they and the patterns apply. */
#include "base/redact.h"

#include "base/array.h"
#include "base/redact_patterns.h"
#include "base/text.h"

#include <stdatomic.h>
#include <string.h>

enum { SHORTEST_NAME = 3, SHORTEST_SECRET = 8 };

/* In the order of their use. Names come after the patterns, which need to see them whole. */
enum word_kind { WORD_SECRET, WORD_IN_PROJECT, WORD_PROJECT, WORD_PATH, WORD_HOST, WORD_USER };

static const struct {
    const char *before, *after; /* patterns */
    const char *replacement;
} kinds[] = {
    [WORD_SECRET] = {"", "", REDACTED_SECRET},
    [WORD_IN_PROJECT] = {PATH_START, "/+(?=" PATH_CHARACTER ")", ""},
    [WORD_PROJECT] = {PATH_START, "/?(?!" PATH_CHARACTER ")", "."},
    [WORD_PATH] = {PATH_START, "(?=\\.?(?!" PATH_CHARACTER "))", REDACTED_PATH},
    [WORD_HOST] = {"(?i)(?<![a-z0-9<])", "(?![a-z0-9])", REDACTED_HOST},
    [WORD_USER] = {"(?<![A-Za-z0-9<])", "(?![A-Za-z0-9])", REDACTED_USER},
};

/* Names that tell of nobody, and that reports use as words: "the project root", "backend npu".
 * They go only where the text says that a host or a user is meant. */
static const char *const common_names[] = {"admin",   "agent", "ascend", "build",  "cann", "card",
                                           "command", "conda", "dev",    "device", "host", "kernel",
                                           "max",     "npu",   "optim",  "root",   "run",  "sim",
                                           "test",    "user",  NULL};
#define NAMED "(?i:(?<![a-z])(?:ssh|host|hostname|user|logname)[ :=]+)\\K"

struct word {
    enum word_kind kind;
    const char *text;
    GRegex *pattern; /* made when it is first needed */
};

static atomic_bool is_enabled;
static GMutex lock;
static GArray *words; /* struct word: by kind, and then the longest first */

static int compare_words(const void *first, const void *second)
{
    const struct word *a = first;
    const struct word *b = second;

    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : (int)strlen(b->text) - (int)strlen(a->text);
}

static void add_word(enum word_kind kind, const char *text)
{
    if (!text || !*text)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    struct word word = {kind, intern(valid), NULL};

    EACH (const struct word, known, words)
        if (known->kind == kind && known->text == word.text)
            return;
    APPEND(&words, &word);
    g_array_sort(words, compare_words);
}

void redact_add_host(const char *host)
{
    add_word(WORD_HOST, host);
    if (host && !g_hostname_is_ip_address(host))
        add_word(WORD_HOST, internf("%.*s", (int)strcspn(host, "."), host));
}

void redact_add_user(const char *user)
{
    add_word(WORD_USER, user);
}

void redact_add_destination(const char *destination)
{
    if (!destination)
        return;
    bool is_url = g_str_has_prefix(destination, "ssh://");
    const char *user = destination + (is_url ? strlen("ssh://") : 0);
    const char *at = strrchr(user, '@');
    const char *host = at ? at + 1 : user;

    if (at)
        redact_add_user(internf("%.*s", (int)(at - user), user));
    redact_add_host(is_url ? internf("%.*s", (int)strcspn(host, ":/"), host) : host);
}

static void add_path(enum word_kind kind, const char *path)
{
    g_autofree char *plain = path && *path == '/' ? g_canonicalize_filename(path, NULL) : NULL;

    if (plain && plain[1])
        add_word(kind, plain);
}

/* Its last name is left to the patterns, which know a file's from a folder's. */
void redact_add_path(const char *path)
{
    const char *space = path ? strrchr(path, ' ') : NULL;

    if (space)
        add_path(WORD_PATH, internf("%.*s", (int)(space - path + strcspn(space, "/")), path));
}

void redact_add_project(const char *root)
{
    add_path(WORD_IN_PROJECT, root);
    add_path(WORD_PROJECT, root);
}

void redact_enable(void)
{
    g_auto(GStrv) names = g_listenv();
    g_autofree char *here = g_get_current_dir();

    redact_add_host(g_get_host_name());
    redact_add_user(g_get_user_name());
    redact_add_user(g_getenv("USER"));
    redact_add_user(g_getenv("LOGNAME"));
    redact_add_user(g_getenv("SUDO_USER"));
    redact_add_path(here);
    redact_add_path(g_get_home_dir());
    redact_add_path(g_get_tmp_dir());
    for (char **name = names; *name; name++)
        if (g_str_is_ascii(*name) && redact_is_secret_name(*name) &&
            strlen(g_getenv(*name)) >= SHORTEST_SECRET)
            add_word(WORD_SECRET, g_getenv(*name));
    is_enabled = true;
}

bool redact_is_enabled(void)
{
    return is_enabled;
}

static bool is_common_name(const struct word *word)
{
    g_autofree char *name = g_ascii_strdown(word->text, -1);

    return word->kind >= WORD_HOST &&
           (strlen(name) < SHORTEST_NAME || strspn(name, "0123456789") == strlen(name) ||
            g_strv_contains(common_names, name));
}

static void redact_words(GString *text, enum word_kind first, enum word_kind last)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    EACH (struct word, word, words) {
        if (word->kind < first || word->kind > last)
            continue;
        if (!word->pattern) {
            g_autofree char *literal = g_regex_escape_string(word->text, -1);
            g_autofree char *pattern =
                g_strconcat(is_common_name(word) ? NAMED : kinds[word->kind].before, literal,
                            kinds[word->kind].after, NULL);

            word->pattern = g_regex_new(pattern, 0, 0, NULL);
        }
        redact_matches(text, word->pattern, kinds[word->kind].replacement);
    }
}

char *redact_text(const char *text)
{
    if (!is_enabled || !text)
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(valid);

    redact_words(result, WORD_SECRET, WORD_PATH);
    redact_by_patterns(result);
    redact_words(result, WORD_HOST, WORD_USER);
    return g_string_free(result, FALSE);
}

/* A key can tell what its value alone does not. */
static char *redact_value(const char *key, const char *value)
{
    if (strcmp(key, "ssh") == 0)
        return g_strdup(REDACTED_HOST);
    if (g_str_has_suffix(key, "version") && strspn(value, "0123456789.") == strlen(value))
        return g_strdup(value);
    return redact_text(value);
}

void redact_json(cJSON *json)
{
    if (!is_enabled)
        return;
    if (cJSON_IsString(json)) {
        g_autofree char *value = redact_value(json->string ? json->string : "", json->valuestring);

        cJSON_SetValuestring(json, value);
    }
    for (cJSON *item = json->child; item; item = item->next)
        redact_json(item);
}
