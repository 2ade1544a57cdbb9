#include "workspace/line_merge.h"

#include "base/array.h"

#include <git2.h>
#include <stdbool.h>
#include <string.h>

/* Lines `first` to `end` of the base become `length` bytes at `text`. */
struct hunk {
    int first;
    int end;
    const char *text;
    size_t length;
};

struct side {
    const GString *text;
    GArray **hunks;
};

/* Where line `number`, counted from 0, begins; past the last one, the end of the text. */
static const char *line_start(const GString *text, int number)
{
    const char *at = text->str, *end = text->str + text->len;

    for (; number > 0 && at < end; number--) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));

        at = line_end ? line_end + 1 : end;
    }
    return at;
}

/* git counts from 1, and places a range of no lines after the line that it names. */
static int add_hunk(const git_diff_delta *delta, const git_diff_hunk *found, void *context)
{
    const struct side *side = context;
    int old_first = found->old_start - (found->old_lines > 0);
    int new_first = found->new_start - (found->new_lines > 0);
    const char *text = line_start(side->text, new_first);
    struct hunk hunk = {old_first, old_first + found->old_lines, text,
                        (size_t)(line_start(side->text, new_first + found->new_lines) - text)};

    (void)delta;
    APPEND(side->hunks, &hunk);
    return 0;
}

static bool add_hunks(GArray **hunks, const GString *base, const GString *changed)
{
    git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION, .flags = GIT_DIFF_FORCE_TEXT, .context_lines = 0};

    return git_diff_buffers(base->str, base->len, NULL, changed->str, changed->len, NULL, &options,
                            NULL, NULL, add_hunk, NULL, &(struct side){changed, hunks}) == 0;
}

static int earliest_first(const void *a, const void *b)
{
    const struct hunk *first = a, *second = b;

    return first->first != second->first ? first->first - second->first : first->end - second->end;
}

static void copy_lines(GString *into, const GString *base, int first, int end)
{
    const char *start = line_start(base, first);

    g_string_append_len(into, start, line_start(base, end) - start);
}

GString *line_merge(const GString *base, const GString *ours, const GString *theirs)
{
    g_autoptr(GArray) hunks = NULL;
    g_autoptr(GString) merged = g_string_new("");
    struct hunk last = {-1, 0, NULL, 0};

    if (!add_hunks(&hunks, base, ours) || !add_hunks(&hunks, base, theirs))
        return NULL;
    if (hunks)
        g_array_sort(hunks, earliest_first);
    EACH (const struct hunk, hunk, hunks) {
        if (hunk->first < last.end || (hunk->first == last.first && hunk->end == last.end))
            return NULL;
        copy_lines(merged, base, last.end, hunk->first);
        g_string_append_len(merged, hunk->text, (gssize)hunk->length);
        last = *hunk;
    }
    copy_lines(merged, base, last.end, G_MAXINT);
    return g_steal_pointer(&merged);
}
