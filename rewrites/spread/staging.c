#include "rewrites/spread/staging.h"

#include "base/text.h"
#include "rewrites/support/chips.h"
#include "rewrites/support/footprint.h"
#include "rewrites/support/style.h"

static bool is_store(const struct access *access)
{
    return access->is_write && access->storage->is_global;
}

bool staging_may_pay(const struct outline *outline, const struct nest *nest)
{
    const struct visit *inner = nest->levels[nest->depth - 1].visit;
    bool has_loop = false;

    for (guint i = inner->first_access; i < inner->end_access; i++) {
        const struct access *access = AT(outline->accesses, struct access, i);

        if (is_store(access) && access->visit != inner)
            return false;
        has_loop |= access->visit != inner;
    }
    return has_loop && nest->turn_bytes && nest->turn_bytes < CHIP_CACHE_LINE_BYTES;
}

/* The member tensor that takes all stores, or NULL. */
static const struct symbol *stored_member(const struct outline *outline)
{
    const struct access *first = NULL;

    EACH (const struct access, access, outline->accesses)
        first = !first && is_store(access) ? access : first;
    const struct syntax *tensor = first ? first->node->receiver : NULL;

    if (!tensor || tensor->kind != SYNTAX_NAME || !tensor->symbol ||
        tensor->symbol->kind != SYMBOL_MEMBER ||
        name_is_in(first->element.name, "bool double char"))
        return NULL;
    EACH (const struct access, access, outline->accesses)
        if ((is_store(access) || access->storage == first->storage) &&
            (!is_api_call(access->node, "SetValue") ||
             !syntax_equal(access->node->receiver, tensor) ||
             !syntax_contains(tensor->symbol->owner->declaration, access->node)))
            return NULL;
    return tensor->symbol;
}

static bool has_room(const struct source_model *model, const GArray *buffers,
                     const struct chip *chip)
{
    int64_t left = footprint_limit(model, chip) - CHIP_BLOCK_BYTES;

    EACH (const struct ub_buffer, buffer, buffers) {
        int64_t bytes = 0, slots = 1;

        if (!flow_upper_bound(buffer->bytes, &bytes) || bytes > left ||
            (buffer->slots && (!flow_upper_bound(buffer->slots, &slots) || slots > left)))
            return false;
        left -= (bytes + CHIP_BLOCK_BYTES) * slots;
    }
    return left >= 0;
}

static bool has_pipe(const struct source_model *model)
{
    struct syntax_list variables = source_nodes(model, SYNTAX_VARIABLE);

    for (size_t i = 0; i < variables.count; i++)
        if (syntax_type(variables.items[i]).kind == TYPE_PIPE)
            return true;
    return false;
}

/* The one place that binds the tensor, in the straight code of a method; or NULL. */
static const struct syntax *binding_of(const struct symbol *tensor)
{
    g_autoptr(GPtrArray) calls = kernel_calls(tensor->declaration->file->model, "SetGlobalBuffer");
    const struct syntax *binding = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];

        if (syntax_base_symbol(call->receiver) != tensor)
            continue;
        if (binding || outer_statement(call) != call->parent || syntax_repeating_loop(call))
            return NULL;
        binding = call;
    }
    return binding;
}

/* Is the call sure to be made if `binding` is? */
static bool comes_with(const struct syntax *call, const struct syntax *binding)
{
    if (function_of(call) != function_of(binding) || outer_statement(call) != call->parent)
        return false;
    EACH_NODE (node, function_of(call))
        if (node->kind == SYNTAX_RETURN && binding->order < node->order &&
            node->order < call->order)
            return false;
    return true;
}

/* Declares the buffer and sets it up. Returns its name, or NULL. */
static const char *add_buffer(struct patch *patch, const struct symbol *tensor,
                              const struct chip *chip)
{
    const struct source_file *file = tensor->declaration->file;
    g_autoptr(GArray) buffers = ub_buffers(file->model);
    const struct syntax *binding = binding_of(tensor);
    const struct syntax *last =
        buffers ? AT(buffers, struct ub_buffer, buffers->len - 1)->call : NULL;
    const char *library = style_library(file);

    if (!binding || !has_room(file->model, buffers, chip) ||
        (last ? !comes_with(last, binding) : has_pipe(file->model)))
        return NULL;
    const char *name = edit_fresh_name(patch_edits(patch), style_member(tensor, "result buf"));
    const char *members = internf("%sTBuf<%sTPosition::VECCALC> %s;", library, library, name);
    const char *init = last ? syntax_text(last->left) : NULL;

    if (!last) {
        const char *pipe = edit_fresh_name(patch_edits(patch), style_member(tensor, "pipe"));

        members = internf("%sTPipe %s;\n%s", library, pipe, members);
        init = internf("%s.InitBuffer", pipe);
    }
    patch_insert_after(patch, tensor->declaration->parent, members);
    patch_insert_after(patch, (last ? last : binding)->parent,
                       internf("%s(%s, %d);", init, name, CHIP_BLOCK_BYTES));
    return name;
}

static const char *wait_lines(const char *library, const char *name, const char *event)
{
    const char *kind = internf("%sHardEvent::%s", library, event);

    return internf("\tconst event_t %s = static_cast<event_t>(GetTPipePtr()->FetchEventID(%s));\n"
                   "\t%sSetFlag<%s>(%s);\n\t%sWaitFlag<%s>(%s);\n",
                   name, kind, library, kind, name, library, kind, name);
}

bool staging_write(struct patch *patch, const struct outline *outline, const struct chip *chip)
{
    const struct symbol *tensor = stored_member(outline);

    if (tensor && !chips_have_padded_copy(tensor->declaration->file->model))
        return false;
    const char *buffer = tensor ? add_buffer(patch, tensor, chip) : NULL;

    if (!buffer)
        return false;
    const struct source_file *file = tensor->declaration->file;
    const char *library = style_library(file);
    const char *type = syntax_text(tensor->type.element);
    const char *name = edit_fresh_name(patch_edits(patch), "StoreResult");
    const struct syntax *user = NULL;

    EACH (const struct access, access, outline->accesses) {
        if (is_store(access)) {
            patch_replace(patch, access->node->left, name);
            user = function_of(access->node);
        }
    }
    if (!user)
        return false;
    /* It goes after the last method. */
    for (size_t i = user->position; i < user->parent->children.count; i++)
        if (user->parent->children.items[i]->kind == SYNTAX_FUNCTION)
            user = user->parent->children.items[i];
    patch_insert_after(
        patch, user,
        internf("\n%s\n__aicore__ inline void %s(uint64_t index, %s value)\n{\n"
                "\t%sLocalTensor<%s> result = %s.%sGet<%s>();\n\tresult.SetValue(0, value);\n%s"
                "\t%sDataCopyPad(%s[index], result, %sDataCopyExtParams{1, sizeof(%s), 0, 0, 0});\n"
                "%s}",
                style_comment(file, "SetValue on GM writes back a whole cache line, which other "
                                    "cores store into too."),
                name, type, library, type, buffer, tensor->type.element->symbol ? "template " : "",
                type, wait_lines(library, "filled", "S_MTE3"), library, tensor->name, library, type,
                wait_lines(library, "stored", "MTE3_S")));
    return true;
}
