/* What every command that works on an operator has at hand. */
#pragma once

#include "base/scratch.h"
#include "checkers/review.h"
#include "orchestrator/backends/backend.h"
#include "workspace/project.h"

struct reference;

struct session {
    struct project project; /* its config has the command line's flags on top */
    struct op op;
    struct rule_base *rules;
    enum language language;
    const char *command_line;
    struct backend_choice choice;

    /* Set by session_start_backend. */
    struct backend backend; /* the one whose times count */
    struct backend screen;  /* the simulator beside one that measures; set by session_open_screen */
    struct scratch scratch;
    struct reference *reference; /* set by the gate; NULL if the operator has none */
};

bool session_is_simulated(const struct session *session);

/* Makes the session able to build and run. The second also checks that the operator can be called
 * with cases, if the back end calls it. */
bool session_open_backend(struct session *session, GError **err);
bool session_start_backend(struct session *session, GError **err);
/* Opens the simulator too, as the same chip. */
bool session_open_screen(struct session *session, GError **err);
void session_clear(struct session *session);

/* A new empty folder. The session removes it at its end, if the caller has not. Any thread. */
const char *session_folder(const struct session *session, GError **err);

/* The operator as `tree` has it: the project itself, or a copy. Any thread. */
struct build *session_build(const struct session *session, const struct backend *backend,
                            const char *tree, const char *fallback_root, int jobs, GError **err);
/* Makes calls as the back end does, and gives each of their faults its guard. Any thread. */
bool session_call(const struct session *session, const struct build *build,
                  const struct run_request *request, const struct call *calls, size_t count,
                  struct outcome *outcomes, GError **err);
struct source_model *session_read_source(const struct session *session, const char *tree,
                                         GError **err);

/* The operator with that source and evidence (struct evidence; may be NULL), which it borrows. */
struct subject session_subject(const struct session *session, const struct source_model *source,
                               const GArray *evidence);
/* What `after` adds to `before` that a guard forbids: the first breach, or one with no rule. */
struct finding session_guard(const struct session *session, struct subject before,
                             struct subject after, const GArray *changed_paths, bool awaits_build);
