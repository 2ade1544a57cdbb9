/* Works out which files build a torch operator, and with which include folders and defines. */
#include "workspace/torch_recipe.h"

#include "workspace/file_kinds.h"
#include "workspace/op_side.h"
#include "workspace/outline.h"
#include "workspace/registration.h"

/* The sources that CMake lists; or all of them if it lists none. */
static void choose_built(struct side *side)
{
    bool any_listed = false;

    EACH (const struct outline, candidate, side->candidates)
        any_listed = any_listed || side_target_of(side, candidate->path);
    EACH (const struct outline, candidate, side->candidates)
        if (!any_listed || side_target_of(side, candidate->path))
            side_choose(side, candidate->path);
}

static bool is_entry_point(const struct recipe_inputs *inputs, const struct outline *source)
{
    EACH (const struct registration, registration, inputs->registrations)
        if (registration->name == inputs->name &&
            (registration->at.file == source->path ||
             registration_binds(registration, source->functions)))
            return true;
    return false;
}

/* The first listed source decides, since the side is built with one set of options. */
static const struct cmake_target *side_target(const struct side *side, const GArray *more_sources)
{
    const GArray *lists[] = {side->recipe->sources, more_sources};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const char *, source, lists[i])
            if (side_target_of(side, *source))
                return side_target_of(side, *source);
    return array_begin(side->targets);
}

static bool is_shared(const struct op_folder *folder)
{
    return LENGTH(folder->operators) > 1;
}

static void choose_host(struct side *host, const GArray *registration)
{
    EACH (const struct outline, candidate,
          is_shared(host->inputs->folder) ? host->candidates : NULL)
        if (is_entry_point(host->inputs, candidate))
            side_choose(host, candidate->path);
    if (!host->recipe->sources)
        choose_built(host);
    side_add_options(host, HOST_FOLDER, side_target(host, registration));
    side_follow_includes(host);
    side_choose_needed(host, &host->reached, false);
}

static bool choose_kernel(struct side *kernel, const struct side *host)
{
    if (is_shared(kernel->inputs->folder))
        side_choose_needed(kernel, &host->reached, true);
    if (!kernel->recipe->sources)
        choose_built(kernel);

    const struct cmake_target *target = side_target(kernel, NULL);

    side_add_options(kernel, KERNEL_FOLDER, target);
    side_follow_includes(kernel);
    side_choose_needed(kernel, &host->reached, true);
    return target->auto_sync_off;
}

/* The file with the schema, and those that bind it to this folder's functions; or, if none can be
 * seen to, every file that names it. Implementations for other devices stay out. */
static GArray *registration_files(const struct recipe_inputs *inputs)
{
    const struct registration *schema = registrations_schema(inputs->registrations, inputs->name);
    g_autoptr(GArray) naming = NULL;
    GArray *files = NULL;

    EACH (const struct registration, registration, schema ? inputs->registrations : NULL) {
        if (registration->name != inputs->name)
            continue;
        if (!registration->schema)
            strings_add_once(&naming, registration->at.file);
        EACH (const struct outline, source, inputs->folder->host)
            if (registration_binds(registration, source->functions))
                strings_add_once(&files, registration->at.file);
    }
    if (!files)
        files = g_steal_pointer(&naming);
    if (schema)
        strings_add_once(&files, schema->at.file);
    strings_sort(files);
    return files;
}

void torch_recipe(const struct recipe_inputs *inputs, struct recipe *recipe)
{
    const struct op_folder *folder = inputs->folder;
    g_autoptr(GArray) registration = registration_files(inputs);
    GArray *targets = cmake_targets_read(folder->root);
    struct side host = {inputs, targets, folder->host, &recipe->host, NULL, NULL};
    struct side kernel = {inputs, targets, folder->kernel, &recipe->kernel, NULL, NULL};

    choose_host(&host, registration);
    recipe->auto_sync_off = choose_kernel(&kernel, &host);
    EACH (const char *, file, registration)
        if (!side_has_reached(&host, *file))
            strings_add(&recipe->registration, *file);
    side_finish(&host);
    side_finish(&kernel);
    cmake_targets_free(&targets);
}
