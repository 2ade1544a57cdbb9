/* The number of parts travels as a tiling field or a launch argument, and then through the first
 * method that the entry calls on its object. */
#include "rewrites/spread/parts.h"

#include "base/text.h"
#include "rewrites/support/style.h"

#include <string.h>

static bool is_msopgen(const struct parts *parts)
{
    return parts->count->launch->style == LAUNCH_SET_BLOCK_DIM;
}

/* On a line of its own, if the others are. */
static void append_argument(struct patch *patch, const struct syntax *node, const char *text)
{
    size_t count = node->arguments.count;
    const struct syntax *last = count > 1 ? node->arguments.items[count - 1] : NULL;

    if (last && !last->in_macro && last->line == last->last_line &&
        last->line > node->arguments.items[count - 2]->last_line &&
        last->file->text[last->end] == ')' && g_ascii_isspace(last->file->text[last->start - 1]))
        edit_range(patch_edits(patch), last->file, last->end, last->end, ",\n%s", text);
    else
        edit_append_argument(patch_edits(patch), node, "%s", text);
}

static bool append_parameter(struct parts *parts, const struct symbol *function)
{
    const struct source_model *model = function->declaration->file->model;
    struct syntax_list functions = source_nodes(model, SYNTAX_FUNCTION);

    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *declared = functions.items[i];
        const struct syntax *last = syntax_argument(declared, declared->arguments.count - 1);

        if (declared->symbol != function)
            continue;
        if (last && last->right)
            return false;
        append_argument(parts->patch, declared, internf("uint32_t %s", parts->name));
    }
    return true;
}

/* NULL if the entry has not read its tiling data by then. */
static const char *name_in_entry(const struct parts *parts, const struct syntax *user)
{
    if (!is_msopgen(parts))
        return parts->name;
    for (const struct syntax *at = syntax_statement(user); at != function_of(user); at = at->parent)
        for (size_t i = 0; i < at->position; i++) {
            const struct syntax *earlier = at->parent->children.items[i];

            if (earlier->kind == SYNTAX_DECLARATION &&
                g_str_has_prefix(syntax_text(earlier), "GET_TILING_DATA("))
                return internf("%s.%s", syntax_argument(earlier, 0)->name, parts->name);
        }
    return NULL;
}

/* The call that follows the object's declaration on every path, or NULL. */
static const struct syntax *first_call_on(const struct parts *parts, const struct syntax *object)
{
    for (guint i = 0; i < parts->outline->first_calls->len; i++) {
        const struct syntax *call = parts->outline->first_calls->pdata[i];

        if (call->receiver && call->receiver->symbol == object->symbol &&
            call->parent->kind == SYNTAX_STATEMENT &&
            call->parent->parent == object->parent->parent && function_of(call)->symbol->is_entry)
            return call;
    }
    return NULL;
}

/* Passes the number to each object of the class. Returns the method that takes it, or NULL. */
static const struct symbol *pass_to_objects(struct parts *parts, const struct symbol *holder)
{
    struct syntax_list variables = source_nodes(holder->declaration->file->model, SYNTAX_VARIABLE);
    const struct symbol *method = NULL;
    size_t calls = 0;

    for (size_t i = 0; i < variables.count; i++) {
        struct type type = syntax_type(variables.items[i]);

        if (type.kind != TYPE_CLASS || type.symbol != holder || type.is_reference)
            continue;
        const struct syntax *call = first_call_on(parts, variables.items[i]);
        const char *name = call ? name_in_entry(parts, call) : NULL;

        if (!name || (method && call->symbol != method))
            return NULL;
        method = call->symbol;
        append_argument(parts->patch, call, name);
        calls++;
    }
    return method && method->uses.count == calls ? method : NULL;
}

static bool add_member(struct parts *parts, const struct symbol *holder)
{
    struct syntax_list members = holder->declaration->children;
    const struct symbol *method = pass_to_objects(parts, holder);
    const struct syntax *like = NULL;

    for (size_t i = 0; i < members.count; i++) {
        const struct syntax *member = syntax_argument(members.items[i], 0);

        if (members.items[i]->kind == SYNTAX_DECLARATION && !syntax_type(member).is_const &&
            (!like || syntax_type(member).kind == TYPE_INTEGER))
            like = member;
    }
    if (!method || !like || !method->declaration->body->children.count ||
        !append_parameter(parts, method))
        return false;
    const char *name = style_member(like->symbol, "part count");

    name = name == style_variable(like->file, "part count")
               ? parts->name
               : edit_fresh_name(patch_edits(parts->patch), name);
    parts->holder = holder;
    parts->member = internf("%s%s", style_member_access(like->symbol), name);
    patch_insert_after(parts->patch, like->parent,
                       internf("uint32_t %s%s;", name, like->right ? " = 1" : ""));
    patch_insert_before(parts->patch, method->declaration->body->children.items[0],
                        internf("%s%s = %s;", parts->member == parts->name ? "this->" : "",
                                parts->member, parts->name));
    return true;
}

static const char *name_at(struct parts *parts, const struct syntax *user)
{
    const struct syntax *function = function_of(user);
    const struct symbol *owner = function ? function->symbol->owner : NULL;

    if (function && function->symbol->is_entry)
        return name_in_entry(parts, user);
    if (!owner || !function->left || (!parts->holder && !add_member(parts, owner)))
        return NULL;
    return owner == parts->holder ? parts->member : NULL;
}

bool parts_sharers(struct parts *parts, const struct syntax *user, struct sharers *sharers)
{
    const char *name = name_at(parts, user);

    if (name)
        *sharers = (struct sharers){
            internf("%sGetBlockIdx() %% %s", style_library(user->file), name), name, true};
    return name;
}

static bool divide_block_calls(struct parts *parts)
{
    for (guint i = 0; i < parts->outline->block_calls->len; i++) {
        const struct syntax *call = parts->outline->block_calls->pdata[i];
        const struct syntax *parent = call->parent;
        const char *name = name_at(parts, call);
        bool is_bound = parent->kind == SYNTAX_UNARY ||
                        (parent->kind == SYNTAX_CAST && parent->end == call->end) ||
                        (parent->kind == SYNTAX_BINARY && name_is_in(parent->name, "* / %"));

        if (!name)
            return false;
        patch_replace(parts->patch, call,
                      internf(is_bound ? "(%s / %s)" : "%s / %s", syntax_text(call), name));
    }
    return true;
}

/* Has everything that the expression names got its last value before `place`? */
static bool is_ready_at(const struct syntax *expression, const struct syntax *place)
{
    EACH_NODE (node, expression) {
        const struct symbol *local =
            node->symbol && node->symbol->kind == SYMBOL_LOCAL ? node->symbol : NULL;

        if (local && local->declaration->order > place->order)
            return false;
        EACH (const struct definition, definition, local ? local->definitions : NULL)
            if (definition->at->order > place->order)
                return false;
        if (node->kind == SYNTAX_CALL && outer_statement(expression) != place)
            return false;
    }
    return true;
}

/* Lines that declare the number of parts, given `blocks`. */
static const char *declare_parts(struct parts *parts, const struct syntax *place,
                                 const char *blocks, enum cut cut)
{
    struct patch *patch = parts->patch;
    const char *cores =
        edit_fresh_name(patch_edits(patch), style_variable(place->file, "core num"));
    const char *query = platform_query(patch, parts->count, place, "uint32_t", cores);
    const char *name = parts->name;
    const char *lines =
        internf("%s\n%s\nuint32_t %s = %s > 0 && %s < %s ? %s / %s : 1;", query,
                style_comment(place->file, "Cores that are left over share a block's work."), name,
                blocks, blocks, cores, cores, blocks);

    if (cut == CUT_FOR_CORES)
        return lines;
    return internf("%s\n%s\nwhile (%s * %s * 10 < (%s * %s + %s - 1) / %s * %s * 9) {\n\t++%s;\n}",
                   lines,
                   style_comment(place->file, "Blocks run in waves. Cut finer until those are nine "
                                              "tenths full."),
                   blocks, name, blocks, name, cores, cores, cores, name);
}

int64_t parts_count(int64_t blocks, int64_t cores, enum cut cut)
{
    int64_t count = MAX(cores / blocks, 1);

    while (cut == CUT_FOR_WAVES &&
           blocks * count * 10 < (blocks * count + cores - 1) / cores * cores * 9)
        count++;
    return count;
}

static bool add_tiling_field(struct parts *parts, const struct syntax *save)
{
    struct type type = syntax_type(save->receiver);
    const struct syntax *tiling = type.kind == TYPE_CLASS ? type.symbol->declaration : NULL;

    if (!tiling || type.is_pointer || !tiling->children.count ||
        !g_str_has_prefix(syntax_text(tiling), "BEGIN_TILING_DATA_DEF"))
        return false;
    patch_insert_after(parts->patch, tiling->children.items[tiling->children.count - 1],
                       internf("TILING_DATA_FIELD_DEF(uint32_t, %s);", parts->name));
    patch_insert_before(
        parts->patch, syntax_statement(save),
        internf("%s.set_%s(%s);", syntax_text(save->receiver), parts->name, parts->name));
    return true;
}

static bool add_launch_arguments(struct parts *parts, const GArray *launches)
{
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);

    EACH (const struct launch, launch, launches) {
        if (!launch->entry || (g_hash_table_add(entries, (void *)launch->entry) &&
                               !append_parameter(parts, launch->entry)))
            return false;
        append_argument(parts->patch, launch->call, parts->name);
    }
    EACH (const struct access, access, parts->outline->accesses)
        if (!g_hash_table_contains(entries, access->entry))
            return false;
    return true;
}

static bool write_host(struct parts *parts, enum cut cut)
{
    struct patch *patch = parts->patch;
    const struct syntax *block_dim = parts->count->launch->block_dim;
    const struct source_file *file = block_dim->file;
    const GArray *launches = source_launches(file->model);
    struct syntax_list saves = source_calls(file->model, "SaveToBuffer");
    const struct syntax *save = is_msopgen(parts) && saves.count == 1 ? saves.items[0] : NULL;
    const struct syntax *place = earlier(outer_statement(block_dim), outer_statement(save));
    const char *blocks = patch_quote(patch, block_dim);
    const char *lines = "";

    if ((is_msopgen(parts) && function_of(save) != function_of(block_dim)) ||
        !is_ready_at(block_dim, place))
        return false;
    bool is_one = block_dim->kind == SYNTAX_LITERAL && parts->count->value == 1;

    if (block_dim->kind != SYNTAX_NAME && !is_one) {
        blocks = edit_fresh_name(patch_edits(patch), style_variable(file, "block num"));
        lines = internf("const uint32_t %s = %s;\n", blocks, syntax_text(block_dim));
    }
    const char *total = is_one ? parts->name : internf("%s * %s", blocks, parts->name);

    lines = is_one ? platform_query(patch, parts->count, place, "uint32_t", parts->name)
                   : internf("%s%s", lines, declare_parts(parts, place, blocks, cut));
    if (!is_msopgen(parts) && !is_one) {
        const char *name = edit_fresh_name(patch_edits(patch), style_variable(file, "launch dim"));

        lines = internf("%s\nuint32_t %s = %s;", lines, name, total);
        total = name;
    }
    patch_insert_before(patch, place, lines);
    EACH (const struct launch, launch, launches)
        if (!is_msopgen(parts) || launch->style == LAUNCH_SET_BLOCK_DIM)
            patch_replace(patch, launch->block_dim, total);
    return save ? add_tiling_field(parts, save) : add_launch_arguments(parts, launches);
}

bool parts_write(struct parts *parts, enum cut cut)
{
    const struct visit *loop = parts->outline->visits->pdata[0];

    parts->name =
        edit_fresh_name(patch_edits(parts->patch), style_variable(loop->loop->file, "part count"));
    return write_host(parts, cut) && divide_block_calls(parts);
}
