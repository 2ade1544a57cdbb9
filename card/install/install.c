#include "card/install/install.h"

#include "base/files.h"
#include "card/caller.h"
#include "card/install/upload.h"
#include "workspace/file_kinds.h"

#include <string.h>

static bool install(struct installation *installation, const struct op *op, GError **err)
{
    if (op->recipe.layout == LAYOUT_OPDEF)
        return install_vendor_package(installation, op, err);
    return install_wheel(installation, op, err);
}

struct installation *installation_new(struct card *card, GError **err)
{
    const char *folder = card_check_order(card, err) ? link_folder(card->link, err) : NULL;
    struct installation *installation = folder ? g_new0(struct installation, 1) : NULL;

    if (installation) {
        installation->card = card;
        installation->folder = folder;
        installation->tree = path_join(folder, "project");
    }
    return installation;
}

void installation_explain(const struct installation *installation, GError **err)
{
    if (!err || !*err)
        return;
    EACH (const char *, file, installation->left_out)
        if (strstr((*err)->message, name_of(*file))) {
            g_autofree char *message = (*err)->message;

            (*err)->message = g_strdup_printf(
                "%s\noptim's copy of the project lacks %s, as it does all files above %d MiB and "
                "all libraries in Python packages. If it is needed, have `npu: build:` copy it",
                message, *file, (int)(COPY_SIZE_LIMIT >> 20));
        }
}

struct installation *installation_make(struct card *card, const struct op *op,
                                       const struct build_request *request, GError **err)
{
    g_autoptr(Installation) installation = installation_new(card, err);

    if (!installation)
        return NULL;
    installation->origin = request->root;
    if (!upload_project(installation, request, err) || !install(installation, op, err)) {
        installation_explain(installation, err);
        return NULL;
    }
    return g_steal_pointer(&installation);
}

void installation_free(struct installation *installation)
{
    if (!installation)
        return;
    link_remove(installation->card->link, installation->folder);
    cJSON_Delete(installation->loading);
    g_clear_pointer(&installation->files, g_array_unref);
    g_clear_pointer(&installation->left_out, g_array_unref);
    g_clear_pointer(&installation->libraries, g_array_unref);
    g_free(installation);
}
