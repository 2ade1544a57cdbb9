/* The template arguments that a kernel entry takes for each tiling key, as ASCENDC_TPL_ARGS_DECL
 * and ASCENDC_TPL_SEL state them. optim/template_argument.h gives the encoding. */
#pragma once

#include "base/record.h"
#include "simulator/driver/tokens.h"
#include "simulator/opdef/description.h"

enum parameter_kind { PARAMETER_NUMBER, PARAMETER_TYPE, PARAMETER_TASK, PARAMETER_INDEX };

/* A parameter with the values that it may have, or with those that are selected. */
struct template_parameter {
    enum parameter_kind kind;
    const char *name;
    int bits;
    GArray *values; /* int64_t, with the ranges spelt out */
    int input;      /* the position, from 1, of the input whose type it has; else 0 */
    int output;     /* likewise */
};

/* One ASCENDC_TPL_ARGS_SEL: an entry is built for every choice among its values. */
struct template_selection {
    GArray *parameters;      /* struct template_parameter */
    const char *tiling_type; /* or NULL */
};

struct template_keys {
    GArray *parameters; /* struct template_parameter, in the entry's order */
    GArray *selections; /* struct template_selection */
};
extern const struct record_type template_keys_type;

/* Takes in the mark at `token`, if it is one of these macros'. False if that cannot be read. */
bool template_keys_read(struct template_keys *keys, struct token token);

/* What one key stands for. */
struct template_choice {
    GArray *arguments;       /* strings, as C++ */
    const char *tiling_type; /* or NULL */
    int task;                /* enum optim_task */
};

/* False if no selection has the key. The caller frees the arguments either way. */
bool template_keys_decode(const struct template_keys *keys, uint64_t key,
                          struct template_choice *choice);
/* A selected key, if possible one that suits a combination of the operator's types. */
uint64_t template_keys_first(const struct template_keys *keys,
                             const struct op_description *description, int combination);
