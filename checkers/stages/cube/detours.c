/* Rules 3.4, 4.2, 4.4 and 4.5: vector work on a product that the cube unit could have done. */
#include "checkers/stages/cube/products.h"

#define MESSAGES "object instruction"

static enum verdict review_addends(struct check *check)
{
    return report_detours(check, DETOUR_ADDEND);
}

static enum verdict review_partial_sums(struct check *check)
{
    return report_detours(check, DETOUR_PARTIAL);
}

static enum verdict review_biases(struct check *check)
{
    return report_detours(check, DETOUR_BIAS);
}

static enum verdict review_quantisation(struct check *check)
{
    return report_detours(check, DETOUR_QUANTISE);
}

const struct check_type addend_in_ub_check = {"addend_in_ub", review_addends, .messages = MESSAGES};
const struct check_type partial_sums_check = {"partial_sums", review_partial_sums,
                                              .messages = MESSAGES};
const struct check_type bias_in_ub_check = {"bias_in_ub", review_biases, .messages = MESSAGES};
const struct check_type quantise_in_ub_check = {"quantise_in_ub", review_quantisation,
                                                .messages = MESSAGES};
