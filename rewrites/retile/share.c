/* The split between cores: the share, where it starts and ends, and how many cores there are. */
#include "rewrites/retile/writer.h"

#include "base/text.h"
#include "rewrites/support/style.h"

static const char *add_alignment(struct writer *writer)
{
    const struct stream_shape *shape = writer->shape;
    return patch_add_constant(writer->patch, shape->split, "share align",
                              CHIP_GM_LINE_BYTES / shape->element_bytes.least,
                              "Shares are multiples of this many elements: whole 512-byte lines.");
}

static const char *spell_total(struct writer *writer, const struct supply *supply,
                               const struct syntax *call)
{
    (void)supply;
    const struct syntax *name =
        algebra_find_name(&writer->before, writer->shape->total, call, false);
    return name ? patch_quote(writer->patch, name) : writer_add_total_field(writer, call);
}

/* The total as the set-up function can name it, if need be through a new parameter. */
static const char *total_at(struct writer *writer, const struct syntax *place)
{
    const struct stream_shape *shape = writer->shape;
    struct quotient split;
    if (function_of(shape->split) == shape->setup && idiom_quotient(shape->split, &split))
        return patch_quote(writer->patch, split.dividend);
    const char *name = spell_total(writer, NULL, place);
    if (name)
        return name;
    name = style_variable(place->file, "total length");
    EACH_NODE (node, place->file->tree) {
        if (g_strcmp0(node->name, name) == 0)
            name = writer_variable(writer, "total length");
    }
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    struct supply supply = {writer->type, name, spell_total, functions};
    return writer_supply(writer, &supply, shape->setup) ? name : NULL;
}

/* The distance between the cores' starts. It may need lines of its own before `place`. */
static const char *stride_at(struct writer *writer, const struct syntax *place, const char *total)
{
    const struct stream_shape *shape = writer->shape;
    if (function_of(shape->split) != shape->setup) {
        const struct syntax *name = algebra_find_name(&writer->before, shape->share, place, false);
        return name ? patch_quote(writer->patch, name) : NULL;
    }
    const char *stride = writer_variable(writer, "core stride");
    const char *align = add_alignment(writer);
    patch_insert_before(writer->patch, place,
                        internf("%s %s = (%s + %sGetBlockNum() - 1) / %sGetBlockNum();\n"
                                "%s = (%s + %s - 1) / %s * %s;",
                                writer->type, stride, total, writer->library, writer->library,
                                stride, stride, align, align, align));
    return stride;
}

/* A new variable: a member if other functions need it. Sets `*name` to how it is used, and
 * returns how the line that sets it starts. NULL if there is no class to put a member in. */
static const char *add_variable(struct writer *writer, const char *words, bool is_member,
                                const char **name)
{
    if (!is_member) {
        *name = writer_variable(writer, words);
        return internf("%s %s", writer->type, *name);
    }
    const struct symbol *owner = writer->shape->setup->symbol->owner;
    const struct syntax *last = NULL;
    const struct symbol *like = NULL;
    for (size_t i = 0; owner && i < owner->declaration->children.count; i++) {
        const struct syntax *member = owner->declaration->children.items[i];
        if (member->kind == SYNTAX_DECLARATION && member->arguments.count &&
            !syntax_type(member->arguments.items[0]).is_const) {
            like = member->arguments.items[0]->symbol;
            last = member;
        }
    }
    if (!like)
        return NULL;
    const char *member = edit_fresh_name(patch_edits(writer->patch), style_member(like, words));
    patch_insert_after(writer->patch, last, internf("%s %s;", writer->type, member));
    *name = internf("%s%s", style_member_access(like), member);
    return *name;
}

/* Declares the offset before `place`, and has every product use it. Returns its name. */
static const char *write_offset(struct writer *writer, const struct syntax *place,
                                const char *stride)
{
    const struct stream_shape *shape = writer->shape;
    const struct syntax *first = shape->offsets->pdata[0];
    const struct syntax *target = target_of(first);
    const char *name = NULL;
    const char *head = NULL;
    if (shape->offsets->len == 1 && target && function_of(first) == shape->setup &&
        (target->kind != SYNTAX_VARIABLE || target->parent->arguments.count == 1) &&
        (target->kind == SYNTAX_VARIABLE || target->symbol->kind == SYMBOL_MEMBER)) {
        /* The kernel has a name for it already: its definition moves up. */
        bool is_declared = target->kind == SYNTAX_VARIABLE;
        name = is_declared ? target->name : syntax_text(target);
        head = is_declared ? internf("%s %s", writer->type, name) : name;
        patch_keep(writer->patch, target->symbol);
        patch_delete(writer->patch, syntax_statement(first));
    } else {
        bool is_member = false;
        for (guint i = 0; i < shape->offsets->len; i++)
            is_member |= function_of(shape->offsets->pdata[i]) != shape->setup;
        head = add_variable(writer, "core offset", is_member, &name);
        for (guint i = 0; head && i < shape->offsets->len; i++)
            patch_replace(writer->patch, shape->offsets->pdata[i], name);
    }
    if (head)
        patch_insert_before(writer->patch, place,
                            internf("%s = %s * %sGetBlockIdx();", head, stride, writer->library));
    return name;
}

/* The first statement of the set-up function that has to do with the share. */
static const struct syntax *first_use_of_share(const struct stream_shape *shape)
{
    const struct syntax *first = earlier(shape->share_value, shape->bindings->pdata[0]);
    if (function_of(shape->split) == shape->setup)
        first = earlier(first, shape->split);
    for (guint i = 0; i < shape->offsets->len; i++) {
        if (function_of(shape->offsets->pdata[i]) == shape->setup)
            first = earlier(first, shape->offsets->pdata[i]);
    }
    return outer_statement(first);
}

static bool write_length(struct writer *writer, const struct syntax *place, const char *length)
{
    const struct stream_shape *shape = writer->shape;
    if (shape->share_value) {
        const struct syntax *target = target_of(shape->share_value);
        writer->share = target->kind == SYNTAX_VARIABLE ? target->name : syntax_text(target);
        patch_keep(writer->patch, target->symbol);
        patch_replace(writer->patch, shape->share_value, length);
    } else {
        const char *head = add_variable(writer, "core length",
                                        function_of(shape->loop) != shape->setup, &writer->share);
        if (!head)
            return false;
        patch_insert_before(writer->patch, place, internf("%s = %s;", head, length));
    }
    for (guint i = 0; i < shape->bindings->len; i++) {
        const struct syntax *size = syntax_argument(shape->bindings->pdata[i], 1);
        if (algebra_is(&writer->before, size, shape->share) &&
            !algebra_is(&writer->after, size, polynomial_unknown(UNKNOWN_LENGTH))) {
            if (shape->share_value && size->order < shape->share_value->order)
                return false;
            patch_replace(writer->patch, size, writer->share);
        }
    }
    return true;
}

bool write_share(struct writer *writer)
{
    const struct syntax *place = first_use_of_share(writer->shape);
    const char *total = place ? total_at(writer, place) : NULL;
    const char *stride = total ? stride_at(writer, place, total) : NULL;
    const char *offset = stride ? write_offset(writer, place, stride) : NULL;
    if (!offset)
        return false;
    const char *rest = writer_variable(writer, "rest length");
    patch_insert_before(
        writer->patch, place,
        internf("%s\n%s %s = %s < %s ? %s - %s : 0;",
                style_comment(place->file, "The last cores may have less to do, or nothing."),
                writer->type, rest, offset, total, total, offset));
    return write_length(writer, place, internf("%s < %s ? %s : %s", rest, stride, rest, stride));
}

static bool has_remainder(const struct syntax *condition)
{
    g_autoptr(GPtrArray) slice = flow_slice(condition);
    for (guint i = 0; i < slice->len; i++) {
        if (syntax_is(slice->pdata[i], SYNTAX_BINARY, "%"))
            return true;
    }
    return false;
}

/* The condition of a check, or of an "if" that only refuses; else NULL. */
static const struct syntax *refusal_condition(const struct syntax *statement)
{
    if (statement->kind == SYNTAX_STATEMENT && idiom_is_check(statement->left))
        return syntax_argument(statement->left, 0);
    if (statement->kind != SYNTAX_IF || statement->otherwise)
        return NULL;
    const struct syntax *body = statement->body;
    if (body->kind == SYNTAX_BLOCK && body->children.count == 1)
        body = body->children.items[0];
    return body->kind == SYNTAX_RETURN && syntax_is(body->left, SYNTAX_NAME, "GRAPH_FAILED")
               ? statement->condition
               : NULL;
}

/* Does it read the size of a tensor that the tiling does not, as "y.numel() == share * cores"? */
static bool reads_other_size(const struct stream_shape *shape, const struct syntax *condition)
{
    g_autoptr(GPtrArray) slice = flow_slice(condition);
    g_autoptr(GPtrArray) tiling = flow_slice(shape->split);
    for (guint i = 0; i < slice->len; i++) {
        bool is_other = is_size_call(slice->pdata[i]);
        for (guint j = 0; is_other && j < tiling->len; j++)
            is_other = !syntax_equal(slice->pdata[i], tiling->pdata[j]);
        if (is_other)
            return true;
    }
    return false;
}

static bool is_logic(const struct syntax *node)
{
    return syntax_is(node, SYNTAX_BINARY, "&&") || syntax_is(node, SYNTAX_BINARY, "||");
}

/* Does a condition only ask that the old tiling comes out even, or fits? */
static bool is_obsolete(const struct stream_shape *shape, const struct syntax *condition)
{
    if (is_logic(condition))
        return is_obsolete(shape, condition->left) &&
               (condition->right->kind == SYNTAX_LITERAL || is_obsolete(shape, condition->right));
    if (reads_other_size(shape, condition))
        return false;
    if (depends_on(condition, shape->split) || depends_on(condition, shape->tile))
        return true;
    EACH_NODE (node, syntax_is_kernel(condition) ? condition : NULL) {
        if (node->symbol && syntax_mentions(shape->tile, node->symbol))
            return true;
    }
    return has_remainder(condition) && core_count_reaches(&shape->cores, condition);
}

/* Of demands that `joint` joins, keeps those that are about something else. */
static void drop_obsolete_parts(struct writer *writer, const struct syntax *condition,
                                const char *joint)
{
    if (!syntax_is(condition, SYNTAX_BINARY, joint))
        return;
    bool keeps_left = is_obsolete(writer->shape, condition->right);
    if (keeps_left || is_obsolete(writer->shape, condition->left)) {
        const struct syntax *kept = keeps_left ? condition->left : condition->right;
        const char *operand = patch_quote(writer->patch, kept);
        patch_replace(writer->patch, condition,
                      is_logic(kept) && !syntax_is(kept, SYNTAX_BINARY, joint) ? operand
                                                                               : syntax_text(kept));
    } else {
        drop_obsolete_parts(writer, condition->left, joint);
    }
}

static bool has_obsolete_part(const struct stream_shape *shape, const struct syntax *condition)
{
    return is_logic(condition) ? has_obsolete_part(shape, condition->left) ||
                                     has_obsolete_part(shape, condition->right)
                               : is_obsolete(shape, condition);
}

/* False if that would let in lengths that end inside a block, which DataCopy cannot move. */
static bool delete_obsolete_checks(struct writer *writer)
{
    const struct source_model *model = writer->shape->model;
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            const struct syntax *condition = refusal_condition(node);
            if (!condition || node->parent->kind != SYNTAX_BLOCK)
                continue;
            if (writer->shape->has_older_chip && !syntax_is_kernel(node) &&
                has_obsolete_part(writer->shape, condition))
                return false;
            if (is_obsolete(writer->shape, condition))
                patch_delete(writer->patch, node);
            else
                drop_obsolete_parts(writer, condition, node->kind == SYNTAX_IF ? "||" : "&&");
        }
    }
    return true;
}

bool write_host(struct writer *writer, int64_t least_core_length)
{
    const struct stream_shape *shape = writer->shape;
    bool is_set_up_elsewhere = function_of(shape->split) != shape->setup;
    bool is_split_on_host = !syntax_is_kernel(shape->split);
    struct quotient split;
    idiom_quotient(shape->split, &split);
    const char *total = patch_quote(writer->patch, split.dividend);
    const char *cores = internf("%sGetBlockNum()", writer->library);

    if (!delete_obsolete_checks(writer))
        return false;
    if (is_set_up_elsewhere)
        patch_keep(writer->patch, target_of(shape->split)->symbol);
    if (least_core_length > 0) {
        struct core_demand demand = {&writer->before,
                                     shape->total,
                                     least_core_length,
                                     "min core length",
                                     is_split_on_host ? shape->split : NULL,
                                     {COUNT_ANY, 1}};
        const char *raised = core_count_raise(writer->patch, &shape->cores, &demand);
        if (!raised ||
            (is_split_on_host && function_of(shape->split) != function_of(shape->cores.limit)))
            return false;
        cores = is_split_on_host ? raised : cores;
    } else if (is_split_on_host) {
        cores = patch_quote(writer->patch, split.divisor);
    }
    if (is_set_up_elsewhere) {
        const char *align = add_alignment(writer);
        patch_replace(writer->patch, shape->split,
                      internf("((%s + %s - 1) / %s + %s - 1) / %s * %s", total, cores, cores, align,
                              align, align));
    }
    return true;
}
