#include "rewrites/support/chips.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/branches.h"

/* As AddConfig spells them. The vendor documents the call for A2, A3, 200I/500 A2 and 950. */
static const char chips_with_padded_copy[] =
    "\"ascend910b\" \"ascend910_93\" \"ascend310b\" \"ascend950\" \"ascend910_95\"";

static bool lists_chip_without(const struct source_model *model)
{
    struct syntax_list configs = source_calls(model, "AddConfig");
    for (size_t i = 0; i < configs.count; i++) {
        const struct syntax *chip = syntax_argument(configs.items[i], 0);
        if (!chip || !name_is_in(chip->name, chips_with_padded_copy))
            return true;
    }
    return false;
}

/* A kernel that tells chips apart may keep its calls from some. */
static bool is_same_on_all_chips(const struct source_model *model)
{
    for (size_t i = 0; i < source_file_count(model); i++) {
        const struct source_file *file = source_file_at(model, i);
        for (size_t j = 0; file->is_kernel && j < file->token_count; j++) {
            if (name_is_in(file->tokens[j].text, "__CCE_AICORE__ __NPU_ARCH__") ||
                g_str_has_prefix(file->tokens[j].text, "__DAV_"))
                return false;
        }
    }
    return true;
}

/* The older chip may never take a branch. */
static bool is_always_compiled(const struct syntax *call)
{
    for (const struct syntax *node = call->parent; node; node = node->parent) {
        if (node->kind == SYNTAX_IF ||
            (node->kind == SYNTAX_FUNCTION && has_conditional_text(node)))
            return false;
    }
    return true;
}

bool chips_have_padded_copy(const struct source_model *model)
{
    if (!lists_chip_without(model))
        return true;
    g_autoptr(GPtrArray) calls = kernel_calls(model, "DataCopyPad");
    for (guint i = 0; i < calls->len; i++) {
        if (is_always_compiled(calls->pdata[i]))
            return is_same_on_all_chips(model);
    }
    return false;
}
