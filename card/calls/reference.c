#include "card/calls/reference.h"

#include "base/files.h"
#include "base/paths.h"

/* The Python files in a folder, which may import one another. */
static bool send_modules(struct link *link, const char *folder, const char *far_folder,
                         GError **err)
{
    g_autoptr(GArray) names = folder_list(folder);

    EACH (const char *, name, names)
        if (g_str_has_suffix(*name, ".py") && path_is_file(path_join(folder, *name)) &&
            !link_put(link, path_join(folder, *name), path_join(far_folder, *name), err))
            return false;
    return true;
}

static bool set_up(struct timed_reference *reference, struct card *card, const char *far_root,
                   const struct sweep_request *request, GError **err)
{
    const char *file = request->reference_file;
    const char *folder = path_join(far_root, "reference"),
               *library = path_join(far_root, "library");
    const char *far_file = path_join(folder, path_below(path_parent(file), file));

    if (!send_modules(card->link, paths_data("python/optim_reference"),
                      path_join(library, "optim_reference"), err) ||
        !send_modules(card->link, path_parent(file), folder, err) ||
        !link_put(card->link, file, far_file, err))
        return false;
    reference->loading = cJSON_CreateObject();
    cJSON_AddStringToObject(reference->loading, "kind", "reference");
    cJSON_AddStringToObject(reference->loading, "file", far_file);
    cJSON_AddStringToObject(reference->loading, "library", library);
    cJSON_AddStringToObject(reference->loading, "binding",
                            request->binding ? request->binding : "{}");
    reference->side = (struct timed_side){
        .interpreter = {.card = card, .folder = folder, .loading = reference->loading},
        .is_reference = true};
    return true;
}

bool timed_reference_sweep(struct timed_reference *reference, struct card *card,
                           struct uploads *uploads, const struct sweep_request *request,
                           GArray **series, GError **err)
{
    g_autoptr(GError) error = NULL;

    if (!reference->loading && !set_up(reference, card, uploads->folder, request, err))
        return false;
    if (!reference->obstacle) {
        if (sweep_take(&reference->side, uploads, request, series, &error))
            return true;
        reference->obstacle = reference->side.interpreter.trouble;
    }
    if (!reference->obstacle) {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    *series = NULL;
    for (size_t i = 0; i < request->count; i++)
        APPEND(series, (&(struct case_time){.status = CASE_SKIP, .message = reference->obstacle}));
    return true;
}

void timed_reference_clear(struct timed_reference *reference)
{
    timed_side_clear(&reference->side);
    cJSON_Delete(reference->loading);
}
