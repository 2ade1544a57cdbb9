/* Back ends build an operator and call it. They compare nothing and decide nothing, and nobody
 * asks which one they hold. Building and running are safe on any thread. */
#pragma once

#include "base/outcome.h"
#include "base/own_tests.h"
#include "base/request.h"
#include "card/facts.h"
#include "workspace/project.h"

#define SOC_UNKNOWN "unknown"

/* Which back end a run uses, as its records and reports say it. */
struct backend_facts {
    const char *name;
    const char *soc;
    /* The model behind simulated times, be they the run's own or those of its screening. */
    const char *chip_file;   /* from the project root if it is inside; NULL for a chip of optim's */
    const char *chip_digest; /* NULL if times are measured and the chip is optim's */
    bool is_calibrated;      /* `optim calibrate` wrote that file */
    bool simulated;
    struct text why;
    const char *compiler; /* with its version */
    const char *flags;
    GArray *checks_not_run; /* ids; the catalogue explains each as "not_run.<id>" */
    struct card_facts card; /* empty unless optim drives a card */
};
extern const struct record_type backend_facts_type;

struct backend {
    const struct backend_ops *ops;
    void *state;
    struct backend_facts facts;
    /* The chip that times are for, then the one with the other number of cores. A card is both, and
     * one that optim does not know passes here for the default. */
    const struct chip *chips[2];
};

/* What a back end works for. It outlives the back end. */
struct backend_client {
    const struct project *project;
    const struct op *op;
    enum language language;
    const char *scratch; /* a private folder */
};

/* What a back end cannot do is NULL. */
struct backend_ops {
    const char *name;
    bool (*open)(struct backend *backend, struct backend_client client, GError **err);
    void (*close)(struct backend *backend);
    /* The user's compile error is STATUS_BAD_INPUT; a refusal is STATUS_UNSUPPORTED. */
    void *(*build)(const struct backend *backend, const struct build_request *request,
                   GError **err);
    void (*discard)(void *program);
    /* Stands for all that decides the outcomes of `run`, but for its arguments; NULL if no such
     * thing is known. Without it, no outcome is remembered. */
    const char *(*identify)(const void *program);
    bool (*run)(const void *program, const struct run_request *request, const struct call *calls,
                size_t count, struct outcome *outcomes, GError **err);
    /* Measures one sweep, and gives a series. A case that the operator fails is a failed case; a
     * clock that cannot be trusted is an error. A reference that cannot be timed gives no series.
     * Without this, times are those of the outcomes' evidence. */
    bool (*time)(const void *program, const struct sweep_request *request, GArray **series,
                 GError **err);
    /* Runs the project's own tests, and overwrites `tests`. */
    bool (*test)(const void *program, struct own_tests *tests, GError **err);
};
extern const struct backend_ops sim_backend, npu_backend, command_backend;

struct backend_choice {
    const struct backend_ops *ops;
    const char *why; /* a key of the catalogue */
};
/* The one that the settings name, or that `auto` stands for here. */
struct backend_choice backend_choose(const struct config *config, enum layout layout);

/* Close it either way. */
bool backend_open(struct backend *backend, struct backend_choice choice,
                  struct backend_client client, GError **err);
void backend_close(struct backend *backend);

/* An operator, built. */
struct build {
    const struct backend *backend;
    void *program;
};

struct build *backend_build(const struct backend *backend, const struct build_request *request,
                            GError **err);
/* That of the back end's `identify`, or NULL. */
const char *build_identity(const struct build *build);
void build_free(struct build *build);
typedef struct build Build; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* Whether a failed build is the fault of the sources, and so a verdict, rather than of the tools.
 */
bool build_error_is_verdict(const GError *error);
