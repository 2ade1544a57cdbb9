/* Finds an operator by path, by folder name, or by one of the names in its sources. */
#include "workspace/op_search.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/op_folder.h"
#include "workspace/opdef_recipe.h"

#include <string.h>

#define LISTED_LIMIT 12

struct search {
    const char *start;
    const char *name;
    GArray *matches; /* struct op_choice */
    GArray *known;   /* every name that would have matched */
    struct registry registry;
};

static struct op_choice choice_for(const char *folder)
{
    const char *root = layout_root_of(folder);

    return (struct op_choice){.root = root, .folder = path_below(root, folder)};
}

static void offer(struct search *search, struct op_choice choice, const char *name)
{
    strings_add_once(&search->known, name);
    if (strcmp(name, search->name) != 0)
        return;
    EACH (const struct op_choice, match, search->matches)
        if (match->root == choice.root && match->folder == choice.folder)
            return;
    APPEND(&search->matches, &choice);
}

static void offer_inner_names(struct search *search, struct op_choice choice)
{
    struct op_folder folder;

    op_folder_read(&folder, choice.root, choice.folder, &search->registry);
    EACH (const char *, name, folder.operators) {
        const char *kernel = folder.layout == LAYOUT_OPDEF ? opdef_kernel(&folder, *name) : NULL;

        choice.schema = *name;
        offer(search, choice, *name);
        if (kernel)
            offer(search, choice, stem_of(kernel));
    }
    op_folder_clear(&folder);
}

static const char *shown_path(const struct search *search, const struct op_choice *choice)
{
    const char *path = path_join(choice->root, choice->folder);

    return path_below(search->start, path) ? path_below(search->start, path) : path;
}

/* A project hides those nested in it. */
static bool is_hidden(const struct search *search, const struct op_choice *match)
{
    EACH (const struct op_choice, other, search->matches)
        if (other->root != match->root && path_below(other->root, match->root))
            return true;
    return false;
}

static bool pick(const struct search *search, struct op_choice *choice, GError **err)
{
    g_autoptr(GArray) paths = NULL;

    EACH (const struct op_choice, match, search->matches) {
        if (is_hidden(search, match))
            continue;
        *choice = *match;
        strings_add(&paths, shown_path(search, match));
    }
    if (LENGTH(paths) > 1)
        return fail(err, STATUS_BAD_INPUT,
                    "'%s' could be any of %s; give the path of the one you mean", search->name,
                    strings_join(paths, ", "));
    return true;
}

static bool fail_unknown(struct search *search, GError **err)
{
    if (!search->known)
        return fail(err, STATUS_BAD_INPUT,
                    "there is no operator '%s': no folder in or around %s has op_host/ and "
                    "op_kernel/; run optim inside the project, or point to it with -C",
                    search->name, search->start);
    strings_sort(search->known);

    const char *near = text_near_misses(name_of(search->name), search->known);
    if (near)
        return fail(err, STATUS_BAD_INPUT, "there is no operator '%s'; did you mean %s?",
                    search->name, near);

    bool cut = search->known->len > LISTED_LIMIT;
    g_array_set_size(search->known, MIN(search->known->len, LISTED_LIMIT));
    return fail(err, STATUS_BAD_INPUT, "there is no operator '%s'; the operators here are %s%s",
                search->name, strings_join(search->known, ", "), cut ? ", ..." : "");
}

/* The operator at the path `name`. A bare word counts only if it is the operator's folder itself,
 * so that `test` or `op_host` is not mistaken for one. */
static const char *folder_at(const char *start, const char *name)
{
    const char *path = *name ? layout_real_path(path_join(start, name)) : NULL;
    const char *folder = path ? layout_operator_around(path) : NULL;

    return folder == path || strpbrk(name, "/.") ? folder : NULL;
}

bool op_search(struct op_choice *choice, const char *start, const char *name, GError **err)
{
    struct search search = {.start = layout_real_path(start), .name = name};

    if (!search.start || !path_is_folder(search.start))
        return fail(err, STATUS_BAD_INPUT, "there is no folder %s to look for operators in", start);
    if (folder_at(search.start, name)) {
        const char *path = layout_real_path(path_join(search.start, name));

        *choice = choice_for(folder_at(search.start, name));
        choice->file = path_is_file(path) ? path_below(choice->root, path) : NULL;
        return true;
    }

    const char *holder =
        strchr(name, '/') ? layout_real_path(path_join(search.start, path_parent(name))) : NULL;

    if (holder && is_operator_folder(holder)) { /* FOLDER/NAME, for one of a folder's operators */
        search.name = name_of(name);
        offer_inner_names(&search, choice_for(holder));
        search.name = name;
    }

    g_autoptr(GArray) folders = search.matches ? NULL : layout_operators_near(search.start);
    EACH (const char *, folder, folders) {
        struct op_choice candidate = choice_for(*folder);

        offer(&search, candidate, name_of(*folder));
        if (strchr(name, '/') && strcmp(candidate.folder, name) == 0) /* a path from the root */
            offer(&search, candidate, name);
    }
    if (!search.matches)
        EACH (const char *, folder, folders)
            offer_inner_names(&search, choice_for(*folder));

    bool found = search.matches ? pick(&search, choice, err) : fail_unknown(&search, err);

    registry_clear(&search.registry);
    g_clear_pointer(&search.matches, g_array_unref);
    g_clear_pointer(&search.known, g_array_unref);
    return found;
}
