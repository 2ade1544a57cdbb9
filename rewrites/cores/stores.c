#include "rewrites/cores/stores.h"

#include "checkers/facts/elements.h"

static bool store_of(const struct syntax *node, struct gm_store *store)
{
    struct element_access access;
    if (element_access_of(node, &access)) {
        *store = (struct gm_store){node, access.tensor, access.index, true};
        return access.is_global && access.is_write;
    }
    if (is_api_call(node, "SetValue WriteGmByPassDCache")) {
        *store = (struct gm_store){.at = node, .is_scalar = true};
        return true;
    }
    const struct syntax *target = syntax_argument(node, 0);
    if (node->kind != SYNTAX_CALL || node->symbol || node->receiver)
        return false;
    bool is_copy = is_api_call(node, "DataCopy DataCopyPad");
    *store = (struct gm_store){.at = node, .tensor = is_copy ? target : NULL};
    return is_copy ? syntax_type(target).kind != TYPE_LOCAL_TENSOR
                   : syntax_type(target).kind == TYPE_GLOBAL_TENSOR;
}

GArray *gm_stores(const struct source_model *model)
{
    GArray *stores = NULL;
    struct syntax_list functions = source_nodes(model, SYNTAX_FUNCTION);
    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *body = functions.items[i]->body;
        EACH_NODE (node, syntax_is_kernel(body) ? body : NULL) {
            struct gm_store store;
            if (store_of(node, &store) && syntax_is_live(node))
                APPEND(&stores, &store);
        }
    }
    return stores;
}

bool stores_scalars(const struct source_model *model)
{
    g_autoptr(GArray) stores = gm_stores(model);
    EACH (const struct gm_store, store, stores) {
        if (store->is_scalar)
            return true;
    }
    return false;
}
