/* Stage 3, API: how the kernel uses Ascend C. */
#include "checkers/stages/checks.h"

/* Without a run, or with one that does not know its pipes, it cannot be ruled out. */
static bool may_be_scalar_bound(const struct check *check)
{
    const struct subject *subject = check->subject;
    size_t bound_cases = 0;

    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        double share = evidence->pipe_us[PIPE_SCALAR] / evidence->time_us;
        bound_cases += !(share < check_threshold(check, "min_scalar_share"));
    }
    return bound_cases * 2 >= subject->evidence_count;
}

/* The gain is the compiler's, which no trace shows, so it is never estimated. */
static enum verdict review_pipe_members(struct check *check)
{
    struct syntax_list variables = source_nodes(check->subject->source, SYNTAX_VARIABLE);
    enum verdict verdict = VERDICT_NOT_APPLICABLE;

    for (size_t i = 0; i < variables.count; i++) {
        const struct symbol *pipe = variables.items[i]->symbol;
        if (!pipe || pipe->type.kind != TYPE_PIPE)
            continue;
        verdict = VERDICT_CLEAN;
        if (pipe->kind == SYMBOL_MEMBER && !pipe->type.is_pointer && !pipe->type.is_reference &&
            may_be_scalar_bound(check))
            check_report(check, syntax_location(variables.items[i]), NAN,
                         MESSAGE(check, "member", WITH("name", "%s", pipe->name)));
    }
    return verdict;
}

const struct check_type pipe_member_check = {"pipe_member", review_pipe_members, "member",
                                             "min_scalar_share"};
