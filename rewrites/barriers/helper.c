#include "rewrites/barriers/helper.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/support/style.h"

#include <string.h>

enum { MAX_INCLUDE_DEPTH = 4 };

/* A function like the one that is written here, which the file has before `user`. */
static const char *own_helper(const struct syntax *user)
{
    static const char *const steps[] = {"FetchEventID", "GetTPipePtr", "SetFlag", "WaitFlag"};

    EACH_NODE (node, user->file->tree) {
        if (node->kind != SYNTAX_FUNCTION || !node->body || node->arguments.count ||
            node->template_arguments.count != 1 || node->symbol->owner ||
            node->order > user->order || !syntax_contains(node->parent, user))
            continue;

        g_autoptr(GPtrArray) calls = syntax_calls(node->body, NULL, false);
        bool is_alike = calls->len == G_N_ELEMENTS(steps);

        for (guint i = 0; is_alike && i < calls->len; i++)
            is_alike = is_api_call(calls->pdata[i], steps[i]);
        if (is_alike && node->template_arguments.items[0]->symbol->uses.count == 3)
            return node->name;
    }
    return NULL;
}

/* The declaration at the level of a file or a namespace that holds the node. */
static const struct syntax *item_of(const struct syntax *node, bool at_file_level)
{
    while (node->parent->kind != SYNTAX_FILE &&
           (at_file_level || node->parent->kind != SYNTAX_NAMESPACE ||
            g_str_has_prefix(syntax_text(node->parent), "extern")))
        node = node->parent;
    return node;
}

static bool includes(const struct source_file *file, const struct source_file *header, int depth)
{
    for (size_t i = 1; file != header && depth > 0 && i < file->token_count; i++) {
        const struct token *quoted = &file->tokens[i];

        if (quoted->kind != TOKEN_STRING || !name_is_in(quoted[-1].text, "include"))
            continue;

        g_autofree char *ending =
            g_strdup_printf("/%.*s", (int)strlen(quoted->text) - 2, quoted->text + 1);

        for (size_t j = 0; j < source_file_count(file->model); j++) {
            const struct source_file *next = source_file_at(file->model, j);

            if (g_str_has_suffix(next->path, ending) && includes(next, header, depth - 1))
                return true;
        }
    }
    return file == header;
}

/* A place that all of them come after: in their namespace, or in a header that all include. */
static const struct syntax *common_place(const GPtrArray *users)
{
    const struct syntax *first = item_of(users->pdata[0], false);
    struct syntax_list functions = source_nodes(first->file->model, SYNTAX_FUNCTION);
    const struct source_file *tried = NULL;

    if (syntax_contains(first->parent, users->pdata[users->len - 1]))
        return first;
    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *function = functions.items[i];
        bool is_common = function->file != tried && function->symbol->is_device;

        tried = is_common ? function->file : tried;
        for (guint j = 0; is_common && j < users->len; j++)
            is_common = includes(((const struct syntax *)users->pdata[j])->file, function->file,
                                 MAX_INCLUDE_DEPTH);
        if (is_common)
            return item_of(function, true);
    }
    return NULL;
}

static void write_helper(struct edits *edits, const struct syntax *place, const char *name)
{
    const char *library =
        place->kind == SYNTAX_NAMESPACE ? "AscendC::" : style_library(place->file);

    edit_insert_before(
        edits, place,
        "%s\ntemplate <%sHardEvent event>\n__aicore__ inline void %s()\n{\n"
        "\tevent_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));\n"
        "\t%sSetFlag<event>(id);\n\t%sWaitFlag<event>(id);\n}\n",
        style_comment(place->file, "Makes one pipe wait for another: with MTE2_V, V for MTE2."),
        library, name, library, library);
}

/* The last method of the class that the node's function belongs to, or NULL. */
static const struct syntax *last_method(const struct syntax *node)
{
    const struct symbol *owner = function_of(node)->symbol->owner;
    struct syntax_list members = owner ? owner->declaration->children : (struct syntax_list){0};

    for (size_t i = members.count; i-- > 0;)
        if (members.items[i]->kind == SYNTAX_FUNCTION && !members.items[i]->in_macro)
            return members.items[i];
    return NULL;
}

GHashTable *flag_helpers(struct edits *edits, const GPtrArray *users)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();

    for (guint i = 0; i < users->len; i++) {
        const char *name = own_helper(users->pdata[i]);

        if (name)
            g_hash_table_insert(names, users->pdata[i], (void *)name);
        else
            g_ptr_array_add(lacking, users->pdata[i]);
    }

    const struct syntax *common = lacking->len ? common_place(lacking) : NULL, *place = NULL;
    const char *shared = edit_fresh_name(edits, "SyncPipes"), *name = NULL;
    g_autoptr(GHashTable) methods = g_hash_table_new(NULL, NULL);

    /* Without a common place each class gets its own, so that all can have the same name. */
    for (guint i = 0; i < lacking->len; i++) {
        const struct syntax *method = common ? NULL : last_method(lacking->pdata[i]);

        if (method && g_hash_table_add(methods, (void *)method))
            write_helper(edits, method, shared);
        if (!method &&
            (!place || (!common && !syntax_contains(place->parent, lacking->pdata[i])))) {
            name = place ? edit_fresh_name(edits, shared) : shared;
            place = common ? common : item_of(lacking->pdata[i], false);
            write_helper(edits, place, name);
        }
        g_hash_table_insert(names, lacking->pdata[i], (void *)(method ? shared : name));
    }
    return names;
}
