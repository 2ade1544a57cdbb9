/* Follows #include lines as the compiler would, and digests what they lead to. */
#include "simulator/driver/includes.h"

#include "base/files.h"

#include <string.h>
#include <sys/stat.h>

struct scan {
    const struct toolchain *toolchain;
    const GArray *search_path;
    GChecksum *checksum;
    GHashTable *seen;
    GArray *files; /* struct place */
    bool lost;     /* it met something that it cannot follow */
};

static void visit(struct scan *scan, const struct place *file);

struct place place_below(const struct place *folder, const char *name)
{
    return (struct place){path_join(folder->path, name), path_join(folder->spelling, name),
                          path_join(folder->label, name)};
}

struct place place_beside(const struct place *file)
{
    return (struct place){path_parent(file->path), path_parent(file->spelling),
                          path_parent(file->label)};
}

/* Joins lines that end in a backslash, as the compiler does first, and blanks out NULs. */
static char *join_lines(const char *text, size_t size)
{
    char *joined = g_malloc(size + 1);
    char *to = joined;

    for (size_t i = 0; i < size; i++) {
        size_t end = text[i] == '\\' ? i + 1 + strspn(text + i + 1, " \t\r") : size;

        if (end < size && text[end] == '\n')
            i = end;
        else
            *to++ = text[i] ? text[i] : ' ';
    }
    *to = '\0';
    return joined;
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\f\v");

        const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (!end)
            return at;
        at = end + 2;
    }
}

/* If a construct that names a file begins at `at`, what follows its keyword; else NULL. */
static const char *after_keyword(const char *at)
{
    static const char *const directives[] = {"include", "import", "embed"};

    if (*at == '_' && g_str_has_prefix(at, "__has_include")) {
        at = skip_blanks(at + strlen("__has_include"));
        return *at == '(' ? at + 1 : at;
    }
    if (*at != '#' && !(at[0] == '%' && at[1] == ':'))
        return NULL;
    at = skip_blanks(at + (*at == '#' ? 1 : 2));
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        if (g_str_has_prefix(at, directives[i]))
            return at + strlen(directives[i]);
    return NULL;
}

static bool visit_if_there(struct scan *scan, const struct place *folder, const char *name)
{
    if (!path_is_file(path_join(folder->path, name)))
        return false;

    struct place file = place_below(folder, name);
    visit(scan, &file);
    return true;
}

/* A header that is not found is the toolchain's, or is missing and fails the build. */
static void follow(struct scan *scan, const struct place *from, const char *operand)
{
    bool quoted = *operand == '"';
    const char *end =
        quoted || *operand == '<' ? strpbrk(operand + 1, quoted ? "\"\n" : ">\n") : NULL;

    if (!end) {
        scan->lost = true;
        return;
    }

    g_autofree char *name = g_strndup(operand + 1, end - operand - 1);
    struct place beside = place_beside(from);
    if (quoted && visit_if_there(scan, &beside, name))
        return;
    EACH (struct place, folder, scan->search_path)
        if (visit_if_there(scan, folder, name))
            return;
}

/* Through links, two spellings of one file may have different neighbours, so the folder counts. */
static bool is_first_visit(struct scan *scan, const struct place *file)
{
    struct stat folder = {0};
    g_autofree char *name = g_path_get_basename(file->path);

    stat(path_parent(file->path), &folder);
    return g_hash_table_add(scan->seen, g_strdup_printf("%ju %ju %s", (uintmax_t)folder.st_dev,
                                                        (uintmax_t)folder.st_ino, name));
}

static void visit(struct scan *scan, const struct place *file)
{
    g_checksum_update(scan->checksum, (const guchar *)file->label, (gssize)strlen(file->label) + 1);
    APPEND(&scan->files, file);
    if (!is_first_visit(scan, file))
        return;

    g_autoptr(GBytes) content = file_read(file->path, NULL);
    if (!content) {
        scan->lost = true;
        return;
    }

    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    g_autofree char *joined = join_lines(text, size);
    g_checksum_update(scan->checksum, (const guchar *)&size, sizeof size);
    g_checksum_update(scan->checksum, (const guchar *)text, (gssize)size);
    for (const char *at = joined; (at = strpbrk(at, "#%_")); at++) {
        const char *operand = after_keyword(at);

        if (operand)
            follow(scan, file, skip_blanks(operand));
    }
}

static bool toolchain_has(const struct toolchain *toolchain, const char *name)
{
    EACH (const char *, dir, toolchain->library_dirs)
        if (path_is_file(path_join(*dir, name)))
            return true;
    return false;
}

/* A project's stdint.h is read by the toolchain's headers, though no line of the project asks. */
static void visit_stand_ins(struct scan *scan, const struct place *folder)
{
    g_autoptr(GArray) names = folder_list(folder->path);

    EACH (const char *, name, names) {
        if (!g_hash_table_contains(scan->toolchain->library_names, *name) ||
            visit_if_there(scan, folder, *name))
            continue;

        g_autoptr(GArray) files = folder_walk(path_join(folder->path, *name));
        EACH (const char *, file, files)
            if (toolchain_has(scan->toolchain, path_join(*name, *file)))
                visit_if_there(scan, folder, path_join(*name, *file));
    }
}

const char *includes_digest(const struct toolchain *toolchain, const struct place *source,
                            const GArray *search_path, GArray **files)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct scan scan = {toolchain, search_path, checksum, seen, NULL, false};

    visit(&scan, source);
    EACH (struct place, folder, search_path)
        visit_stand_ins(&scan, folder);
    if (files)
        *files = scan.files;
    else
        g_array_unref(scan.files);
    return scan.lost ? NULL : intern(g_checksum_get_string(checksum));
}
