/* Reads an operator folder, and matches its host functions with the project's registrations. */
#include "workspace/op_folder.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/opdef.h"
#include "workspace/opdef_recipe.h"
#include "workspace/outline.h"
#include "workspace/registration.h"
#include "workspace/torch_recipe.h"

#include <string.h>

static GArray *read_side(const struct op_folder *folder, const char *side)
{
    g_autoptr(GArray) paths = layout_sources(folder->root, path_join(folder->path, side));
    GArray *outlines = NULL;

    EACH (const char *, path, paths) {
        struct outline outline;

        outline_read(&outline, folder->root, *path);
        APPEND(&outlines, &outline);
    }
    return outlines;
}

static bool implements(const struct op_folder *folder, const struct registration *registration)
{
    EACH (const struct outline, source, folder->host)
        if (source->path == registration->at.file ||
            registration_binds(registration, source->functions))
            return true;
    return false;
}

/* Where no binding could be followed, as behind a macro, equal names are the next best sign. */
static bool is_namesake(const struct op_folder *folder, const struct registration *registration)
{
    EACH (const struct outline, source, folder->host)
        if (strings_contain(source->functions, registration->name))
            return true;
    return registration->name == folder->name;
}

static void add_operators(struct op_folder *folder, const GArray *registrations,
                          bool (*test)(const struct op_folder *, const struct registration *))
{
    EACH (const struct registration, registration, registrations)
        if (test(folder, registration) && registrations_schema(registrations, registration->name))
            strings_add_once(&folder->operators, registration->name);
}

void op_folder_read(struct op_folder *folder, const char *root, const char *path,
                    struct registry *registry)
{
    *folder = (struct op_folder){
        .root = root, .path = path, .name = intern(name_of(path_join(root, path)))};
    folder->host = read_side(folder, host_folder_in(path_join(root, path)));
    folder->kernel = read_side(folder, KERNEL_FOLDER);
    if (layout_is_opdef(path_join(root, path))) {
        folder->layout = LAYOUT_OPDEF;
        EACH (const struct outline, source, folder->host)
            opdef_add_types(root, source, &folder->operators);
        return;
    }

    const GArray *registrations = registry_of(registry, root);

    add_operators(folder, registrations, implements);
    if (!folder->operators)
        add_operators(folder, registrations, is_namesake);
}

void op_folder_clear(struct op_folder *folder)
{
    outlines_free(&folder->host);
    outlines_free(&folder->kernel);
    g_clear_pointer(&folder->operators, g_array_unref);
}

bool op_folder_holds(const struct op_folder *folder, const char *path)
{
    return strcmp(folder->path, ".") == 0 || path_below(folder->path, path);
}

/* Is `host` the source at `path`, or does it launch a kernel of that source? */
static bool leads_to(const struct op_folder *folder, const struct outline *host, const char *path)
{
    EACH (const struct outline, kernel, folder->kernel)
        EACH (const char *, entry, kernel->path == path ? kernel->entries : NULL)
            if (outline_mentions(host, *entry))
                return true;
    return host->path == path;
}

const char *op_folder_operator_of(const struct op_folder *folder, const GArray *registrations,
                                  const char *path)
{
    g_autoptr(GArray) owners = NULL;

    EACH (const char *, type, folder->layout == LAYOUT_OPDEF ? folder->operators : NULL)
        if (opdef_kernel(folder, *type) == path)
            strings_add_once(&owners, *type);
    EACH (const struct outline, host, folder->host)
        EACH (const struct registration, registration,
              leads_to(folder, host, path) ? registrations : NULL)
            if (strings_contain(folder->operators, registration->name) &&
                registration_binds(registration, host->functions))
                strings_add_once(&owners, registration->name);
    return LENGTH(owners) == 1 ? *AT(owners, const char *, 0) : NULL;
}

bool op_folder_recipe(const struct recipe_inputs *inputs, struct recipe *recipe, GError **err)
{
    const struct op_folder *folder = inputs->folder;

    *recipe =
        (struct recipe){.layout = folder->layout, .name = inputs->name, .folder = folder->path};
    if (!folder->host || !folder->kernel)
        return fail(err, STATUS_BAD_INPUT,
                    "%s has no .cpp file; an operator needs its sources there",
                    path_join(folder->path, folder->host ? KERNEL_FOLDER : HOST_FOLDER));
    if (folder->layout == LAYOUT_OPDEF)
        return opdef_recipe(inputs, recipe, err);
    torch_recipe(inputs, recipe);
    return true;
}
