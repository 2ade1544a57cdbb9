/* Brings a change into the user's working tree, or into a private one: every file is merged first,
 * and only then is any written. */
#include "workspace/git.h"

#include "base/files.h"
#include "workspace/encoding.h"
#include "workspace/line_merge.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct destination {
    const struct repository *repository;
    const char *root;
    GString *(*merge)(const GString *base, const GString *ours, const GString *theirs);
    bool is_rehearsal; /* files are listed, and not written */
};

/* Contents are NULL where there is no such file. */
struct merged_file {
    const char *path;
    GString *content;
    bool is_new_program;
};

static bool read_side(const struct repository *repository, const git_diff_file *side,
                      GString **content, GError **err)
{
    g_autoptr(git_blob) blob = NULL;

    if (git_oid_is_zero(&side->id))
        return true;
    if (git_blob_lookup(&blob, repository->git, &side->id) < 0)
        return fail_git(err, "cannot read %s from git", side->path);
    *content = g_string_new_len(git_blob_rawcontent(blob), (gssize)git_blob_rawsize(blob));
    return true;
}

static bool read_working(const char *path, GString **content, GError **err)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    g_autoptr(GBytes) bytes = file_read(path, err);
    if (bytes)
        *content = g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    return bytes != NULL;
}

static bool same(const GString *a, const GString *b)
{
    return a && b ? g_string_equal(a, b) : a == b;
}

static git_merge_file_input merge_input(const GString *content)
{
    return (git_merge_file_input){
        .version = GIT_MERGE_FILE_INPUT_VERSION, .ptr = content->str, .size = content->len};
}

/* NULL if the two edits conflict. */
static GString *merge_texts(const GString *base, const GString *ours, const GString *theirs)
{
    git_merge_file_input inputs[] = {merge_input(base), merge_input(ours), merge_input(theirs)};
    git_merge_file_result result = {0};
    GString *merged = NULL;

    if (git_merge_file(&result, &inputs[0], &inputs[1], &inputs[2], NULL) == 0 &&
        result.automergeable)
        merged = g_string_new_len(result.ptr, (gssize)result.len);
    git_merge_file_result_free(&result);
    return merged;
}

/* Where git converts line ends, the working file has CRLF and the commits have not. */
static bool is_converted(const GString *ours, const GString *base)
{
    return ours && base && strstr(ours->str, "\r\n") && !strstr(base->str, "\r\n");
}

static bool is_plain_file(const git_diff_file *side)
{
    return !side->mode || S_ISREG(side->mode);
}

/* Adds the file to `merged` or to `conflicts`, unless it holds the change already. */
static bool merge_file(const struct destination *into, const git_diff_delta *delta, GArray **merged,
                       GArray **conflicts, GError **err)
{
    const struct repository *repository = into->repository;
    struct merged_file file = {.path = intern(delta->new_file.path)};
    const char *path = path_join(into->root, file.path);
    g_autoptr(GString) base = NULL;
    g_autoptr(GString) theirs = NULL;
    g_autoptr(GString) ours = NULL;

    if (!is_plain_file(&delta->old_file) || !is_plain_file(&delta->new_file) ||
        g_file_test(path, G_FILE_TEST_IS_SYMLINK | G_FILE_TEST_IS_DIR)) {
        strings_add(conflicts, file.path);
        return true;
    }
    if (!read_side(repository, &delta->old_file, &base, err) ||
        !read_side(repository, &delta->new_file, &theirs, err) || !read_working(path, &ours, err))
        return false;

    bool converted = is_converted(ours, base ? base : theirs);
    if (converted)
        line_ends_to_lf(ours);
    if (same(ours, theirs))
        return true;

    bool untouched = same(ours, base);
    g_autoptr(GString) result = untouched ? g_steal_pointer(&theirs) : NULL;

    if (!untouched && base && ours && theirs)
        result = into->merge(base, ours, theirs);
    if (!untouched && !result) {
        strings_add(conflicts, file.path);
    } else if (!same(result, ours)) {
        if (result && converted)
            line_ends_to_crlf(result);
        file.content = g_steal_pointer(&result);
        file.is_new_program = !ours && delta->new_file.mode == GIT_FILEMODE_BLOB_EXECUTABLE;
        APPEND(merged, &file);
    }
    return true;
}

static bool write_merged(const char *root, const struct merged_file *file, GError **err)
{
    const char *path = path_join(root, file->path);

    if (file->content && !file_write(path, file->content->str, file->content->len, err))
        return false;
    if ((!file->content && unlink(path) != 0) || (file->is_new_program && chmod(path, 0755) != 0))
        return fail(err, STATUS_ENVIRONMENT, "cannot change %s: %s", path, g_strerror(errno));
    return true;
}

/* With conflicts, it writes nothing. */
static bool bring(const struct destination *into, const char *from, const char *to,
                  GArray **written, GArray **conflicts, GError **err)
{
    g_autoptr(git_diff) diff = project_diff(into->repository, from, to, err);
    g_autoptr(GArray) merged = NULL;
    bool done = diff != NULL;

    for (size_t i = 0; done && i < git_diff_num_deltas(diff); i++)
        done = merge_file(into, git_diff_get_delta(diff, i), &merged, conflicts, err);
    EACH (struct merged_file, file, merged) {
        done = done && (*conflicts || into->is_rehearsal || write_merged(into->root, file, err));
        if (done && !*conflicts)
            strings_add(written, file->path);
        if (file->content)
            g_string_free(file->content, TRUE);
    }
    return done;
}

bool repository_apply(struct repository *repository, const char *from, const char *to,
                      GArray **written, GError **err)
{
    g_autoptr(GArray) conflicts = NULL;

    *written = NULL;
    return bring(&(struct destination){repository, repository->root, merge_texts, false}, from, to,
                 written, &conflicts, err) &&
           (!conflicts ||
            fail(err, STATUS_REJECTED,
                 "nothing was applied: the change conflicts with edits made since in %s; merge "
                 "it by hand, or run optim again on the present sources",
                 strings_join(conflicts, ", ")));
}

bool repository_holds(struct repository *repository, const char *from, const char *to)
{
    g_autoptr(GArray) lacking = NULL;
    g_autoptr(GArray) conflicts = NULL;

    return bring(&(struct destination){repository, repository->root, merge_texts, true}, from, to,
                 &lacking, &conflicts, NULL) &&
           !lacking && !conflicts;
}

bool repository_pick(struct repository *repository, const char *from, const char *to,
                     const char *tree, GArray **conflicts, GError **err)
{
    g_autoptr(GArray) written = NULL;

    return bring(&(struct destination){repository, tree, line_merge, false}, from, to, &written,
                 conflicts, err);
}
