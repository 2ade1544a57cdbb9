/* Guards on the host's launch: its arguments, and what it assumes about the chip. */
#include "checkers/guards/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/fixed_numbers.h"

static bool is_lvalue(const struct syntax *node)
{
    switch (node->kind) {
    case SYNTAX_NAME:
        return !node->symbol || (node->symbol->kind != SYMBOL_MACRO &&
                                 !syntax_is(node->symbol->declaration->parent, SYNTAX_ENUM, NULL));
    case SYNTAX_MEMBER:
    case SYNTAX_INDEX:
    case SYNTAX_UNKNOWN: /* left to the compiler */
        return true;
    case SYNTAX_UNARY:
        return name_is_in(node->name, "* ...");
    case SYNTAX_CONDITIONAL:
        return is_lvalue(node->left) && is_lvalue(node->right);
    case SYNTAX_CALL: /* these return references */
        return node->symbol ? node->symbol->type.is_reference
                            : node->receiver && is_api_call(node, "value at front back");
    default:
        return false;
    }
}

static void note_argument(struct check *check, const struct syntax *argument, const char *message)
{
    check_breach(check, syntax_location(argument), (struct identity){.kind = message},
                 MESSAGE(check, message, WITH("argument", "%s", syntax_summary(argument))));
}

static enum verdict find_rvalues(struct check *check)
{
    EACH (const struct launch, launch, source_launches(check->subject->source)) {
        if (launch->style != LAUNCH_EXEC_KERNEL_CMD || !launch->block_dim)
            continue;
        /* The macro captures blockDim in a lambda, which takes nothing but a name. */
        if (launch->block_dim->kind != SYNTAX_NAME || !is_lvalue(launch->block_dim))
            note_argument(check, launch->block_dim, "block_dim");
        for (size_t i = 0; i < launch->arguments.count; i++)
            if (!is_lvalue(launch->arguments.items[i]))
                note_argument(check, launch->arguments.items[i], "argument");
    }
    return VERDICT_CLEAN;
}

const struct check_type launch_rvalue_check = {"launch_rvalue", find_rvalues,
                                               .messages = "argument block_dim"};

static void note_number(struct check *check, const struct fixed_number *number, const char *message,
                        const char *shown)
{
    struct identity identity = {.kind = internf("%s %" G_GINT64_FORMAT, message, number->value)};
    check_breach(check, syntax_location(number->at), identity,
                 MESSAGE(check, message, WITH("value", "%s", shown)));
}

/* In code as it stands, one block or very many say nothing of the chip: the tiling rules judge
 * them. */
static bool is_worth_listing(const struct fixed_number *count)
{
    return count->value > 1 && count->value <= CHIP_CORE_LIMIT && !is_for_other_chip(count->at);
}

static enum verdict find_fixed_hardware(struct check *check)
{
    const struct source_model *source = check->subject->source;
    g_autoptr(GArray) counts = fixed_core_counts(source);
    g_autoptr(GArray) budgets = fixed_ub_budgets(source);
    /* One core is right on every chip as a fallback or for a last step, but not for everything. */
    int64_t fewest = launches_one_core(source) ? 1 : 2;

    EACH (const struct fixed_number, count, counts)
        if (!count->is_cap && count->value >= fewest &&
            (check->is_gate || is_worth_listing(count)) &&
            (double)count->value <= check_threshold(check, "most_cores"))
            note_number(check, count, "cores", internf("%" G_GINT64_FORMAT, count->value));
    EACH (const struct fixed_number, budget, budgets) {
        double bytes = (double)budget->value;
        if (!budget->is_cap && bytes > check_threshold(check, "modest_bytes") &&
            bytes <= check_threshold(check, "largest_ub_bytes"))
            note_number(check, budget, "ub", text_bytes(bytes));
    }
    return VERDICT_CLEAN;
}

const struct check_type fixed_hardware_check = {"fixed_hardware", find_fixed_hardware, "cores ub",
                                                "most_cores modest_bytes largest_ub_bytes"};
