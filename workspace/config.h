/* Settings: the defaults, under optim.yaml at the project root, under the command line. */
#pragma once

#include "base/dtype.h"
#include "base/timing.h"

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
    const char *tests; /* its pytest file */
    GArray *include_dirs;
    GArray *defines;
    GArray *binding; /* struct bound_parameter */
    GArray *knobs;   /* struct stated_knob */
    /* For a stand-alone program: its arguments, and two scripts, each with its own. */
    struct stated_words arguments;
    struct stated_words prepare;
    struct stated_words check;
};

/* Where the card is, and how the project is built there. YAML: `npu:`. Paths are the far side's,
 * or relative to the project root. NULL leaves a choice to optim. */
struct npu_settings {
    bool is_configured;  /* it has settings, or flags that name a place */
    const char *ssh;     /* a destination, as ssh takes it */
    GArray *ssh_options; /* strings */
    const char *container;
    const char *container_client; /* "docker" */
    const char *conda;            /* a name or a prefix */
    const char *python;
    const char *cann;
    int device;             /* -1: the first that is not busy */
    const char *build;      /* a bash command, with $OPTIM_SOC set */
    const char *wheel;      /* a glob for what it makes: a wheel, or a msopgen installer */
    const char *package;    /* the one to import */
    double build_timeout_s; /* 1800, also for the project's tests. YAML: `build_timeout` */
};

/* The user's own commands, in bash. YAML: `command:`. */
struct command_settings {
    const char *build;
    const char *install;
    const char *check;
    const char *measure;
    double timeout_s; /* 1800 for each. YAML: `timeout` */
};

struct config {
    const char *backend;  /* "auto" */
    const char *soc;      /* a name, or a file's absolute path. NULL: the back end's choice */
    const char *lang;     /* NULL: from the locale */
    const char *python;   /* NULL: the first one that has the reference's imports */
    const char *compiler; /* NULL: the simulator's choice */
    int64_t seed;         /* 0 */
    int jobs;             /* 0: one for each processor */
    double timeout_s;     /* 60. YAML: `timeout` */
    int rounds;           /* 3 */
    int budget;           /* 24 candidates screened a round */
    GArray *only;         /* rule ids */
    GArray *skip;
    struct gate_limits gate;
    double tolerance[OPTIM_DTYPE_COUNT]; /* T for each float type. YAML: `tolerance:`, by name */
    GArray *operators;                   /* struct operator_settings */
    struct npu_settings npu;
    struct command_settings command;
    struct timing_settings timing;
    struct node *file;        /* all of optim.yaml, or NULL */
    const struct node *rules; /* its `rules:`, which the rule base reads; or NULL */
    bool yes;                 /* --yes; no setting answers for the user */
};

/* The defaults, then `root`/optim.yaml if there is one. An unknown key is bad input. */
bool config_load(struct config *config, const char *root, GError **err);
void config_clear(struct config *config);

/* NULL if there are no settings under that name. */
const struct operator_settings *config_operator(const struct config *config, const char *name);
