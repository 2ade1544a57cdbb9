/* Settings: the defaults, under optim.yaml at the project root, under the command line. */
#pragma once

#include "base/dtype.h"
#include "base/record.h"

#include <stdint.h>

#define CONFIG_FILE "optim.yaml"

/* When a change counts as faster. YAML: `gate:`. */
struct gate_limits {
    double min_gain_percent;   /* 3: the least geometric mean gain */
    double tie_percent;        /* 1: a case within this is neither faster nor slower */
    double regression_percent; /* 3: no case may be slower by both this ... */
    double regression_us;      /* 2: ... and this */
};

/* A setting that is a list of words, where an empty list says something too. */
struct stated_words {
    bool is_stated;
    GArray *words;
};

/* What a parameter of the operator gets from a Model. YAML: `binding:`, by parameter. */
struct bound_parameter {
    const char *parameter;
    const char *expression; /* in Python */
    int line;
};

/* YAML: `operators: <name>:`. Paths are relative to the project root. */
struct operator_settings {
    const char *name;
    int line;           /* in optim.yaml */
    const char *schema; /* its name in the torch library, where that cannot be worked out */
    const char *cases;
    const char *reference;
    GArray *include_dirs;
    GArray *defines;
    GArray *binding; /* struct bound_parameter */
    /* For a stand-alone program: its arguments, and two scripts, each with its own. */
    struct stated_words arguments;
    struct stated_words prepare;
    struct stated_words check;
};

struct config {
    const char *backend;  /* "auto" */
    const char *soc;      /* NULL: the back end's choice */
    const char *lang;     /* NULL: from the locale */
    const char *python;   /* NULL: the first one that has the reference's imports */
    const char *compiler; /* NULL: the simulator's choice */
    int64_t seed;         /* 0 */
    int jobs;             /* 0: one for each processor */
    double timeout_s;     /* 60. YAML: `timeout` */
    int rounds;           /* 3 */
    int budget;           /* 16 candidates screened a round */
    GArray *only;         /* rule ids */
    GArray *skip;
    struct gate_limits gate;
    double tolerance[OPTIM_DTYPE_COUNT]; /* T for each float type. YAML: `tolerance:`, by name */
    GArray *operators;                   /* struct operator_settings */
};

/* The defaults, then `root`/optim.yaml if there is one. An unknown key is bad input. */
bool config_load(struct config *config, const char *root, GError **err);
void config_clear(struct config *config);

/* NULL if there are no settings under that name. */
const struct operator_settings *config_operator(const struct config *config, const char *name);
