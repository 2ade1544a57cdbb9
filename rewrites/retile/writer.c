/* Names new variables, and passes them down to the functions that need them. */
#include "rewrites/retile/writer.h"

#include "base/text.h"
#include "rewrites/support/style.h"

#include <string.h>

const char *writer_variable(struct writer *writer, const char *words)
{
    return edit_fresh_name(patch_edits(writer->patch),
                           style_variable(writer->shape->loop->file, words));
}

/* "tiling->name" for the member "tiling->other". */
static const char *beside(const struct syntax *member, const char *name)
{
    const char *text = syntax_text(member);
    return internf("%.*s%s", (int)(strlen(text) - strlen(member->name)), text, name);
}

/* A field with the share, which the host sets once, after it has divided. */
static bool is_share_field(struct writer *writer, const struct syntax *use,
                           const struct syntax *place)
{
    const struct syntax *split = writer->shape->split;
    if (use->kind != SYNTAX_MEMBER || !use->symbol || LENGTH(use->symbol->definitions) != 1 ||
        !algebra_can_name(use, place, false))
        return false;
    const struct syntax *setting = AT(use->symbol->definitions, struct definition, 0)->at;
    return !syntax_is_kernel(split) && function_of(setting) == function_of(split) &&
           syntax_statement(setting) == outer_statement(setting) &&
           algebra_is(&writer->before, use, writer->shape->share);
}

const char *writer_add_total_field(struct writer *writer, const struct syntax *place)
{
    const struct syntax *use = NULL;
    struct quotient split;
    EACH_NODE (node, function_of(place)->body)
        use = !use && is_share_field(writer, node, place) ? node : use;
    if (!use || !idiom_quotient(writer->shape->split, &split))
        return NULL;
    const struct syntax *field = use->symbol->declaration->parent;
    const struct syntax *setting = AT(use->symbol->definitions, struct definition, 0)->at;
    const char *name = style_variable(field->file, "total length");
    const char *total = patch_quote(writer->patch, split.dividend);
    const char *type = syntax_text(field->left);
    if (symbol_member(use->symbol->owner, name))
        return NULL;
    patch_insert_after(writer->patch, field,
                       internf(g_str_has_prefix(syntax_text(field), "TILING_DATA_FIELD_DEF")
                                   ? "TILING_DATA_FIELD_DEF(%s, %s);"
                                   : "%s %s;",
                               type, name));
    patch_insert_after(
        writer->patch, syntax_statement(setting),
        setting->kind == SYNTAX_CALL
            ? internf("%s(%s);", beside(setting->left, internf("set_%s", name)), total)
            : internf("%s = %s;", beside(setting->left, name), total));
    return beside(use, name);
}

static bool pass_at(struct writer *writer, struct supply *supply, const struct syntax *call)
{
    const char *value = supply->spell(writer, supply, call);
    if (!value && !writer_supply(writer, supply, function_of(call)))
        return false;
    edit_append_argument(patch_edits(writer->patch), call, "%s", value ? value : supply->name);
    return true;
}

static bool pass_at_launches(struct writer *writer, struct supply *supply,
                             const struct syntax *entry)
{
    /* A workspace or a tiling struct must stay last, and then the framework makes the call. */
    if (syntax_type(syntax_argument(entry, entry->arguments.count - 1)).is_pointer)
        return false;
    EACH (const struct launch, launch, source_launches(writer->shape->model)) {
        if (launch->entry != entry->symbol)
            continue;
        const char *value = supply->spell(writer, supply, launch->call);
        if (!value)
            return false;
        edit_append_argument(patch_edits(writer->patch), launch->call, "%s", value);
    }
    return true;
}

bool writer_supply(struct writer *writer, struct supply *supply, const struct syntax *function)
{
    if (!function || !function->symbol)
        return false;
    if (g_ptr_array_find(supply->functions, function, NULL))
        return true;
    g_ptr_array_add(supply->functions, (void *)function);

    struct syntax_list all = source_nodes(writer->shape->model, SYNTAX_FUNCTION);
    for (size_t i = 0; i < all.count; i++) {
        const struct syntax *declaration = all.items[i];
        if (declaration->symbol != function->symbol)
            continue;
        const struct syntax *last = syntax_argument(declaration, declaration->arguments.count - 1);
        if (last && last->right)
            return false;
        edit_append_argument(patch_edits(writer->patch), declaration, "%s %s", supply->type,
                             supply->name);
    }
    if (function->symbol->is_entry)
        return pass_at_launches(writer, supply, function);
    struct syntax_list calls = function->symbol->uses;
    for (size_t i = 0; i < calls.count; i++) {
        if (calls.items[i]->kind != SYNTAX_CALL || !pass_at(writer, supply, calls.items[i]))
            return false;
    }
    return calls.count > 0;
}
