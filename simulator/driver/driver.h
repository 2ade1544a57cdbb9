/* The simulator from outside: builds a user's operator with the host compiler, and calls it in a
 * child process. Every function is safe on any thread. */
#pragma once

#include "base/outcome.h"
#include "base/request.h"

/* The host C++ compiler, with what has been precompiled for it. */
struct toolchain;

/* `compiler` may be NULL: then $CXX, else the first of g++, clang++ and c++ that is found. */
struct toolchain *toolchain_open(const char *compiler, GError **err);
void toolchain_free(struct toolchain *toolchain);
const char *toolchain_version(const struct toolchain *toolchain); /* one line */
const char *toolchain_flags(const struct toolchain *toolchain);   /* those for kernels, no paths */
typedef struct toolchain Toolchain;                               /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

/* A built operator. */
struct program;

/* The user's compile or link error is STATUS_BAD_INPUT, and a vendor API or header that the
 * simulator lacks is STATUS_UNSUPPORTED and named, both at the user's file and line. */
struct program *program_build(struct toolchain *toolchain, const struct build_request *request,
                              GError **err);
/* Whether all that is built of it so far keeps away from clocks, chance, files, threads and the
 * environment, so that the same calls should give the same outcomes. */
bool program_is_repeatable(const struct program *program);
void program_free(struct program *program);
typedef struct program Program; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* A digest of all the user's code that a run of it can execute, and of how that is built. It is the
 * same for every copy of the project. */
const char *program_digest(const struct program *program);

/* Makes `count` calls in order, in one process for as long as none crashes it, and fills as many
 * outcomes. What the operator does wrong is an outcome; an error means a broken tool, and
 * leaves the outcomes empty. The calls after one that timed out are aborted with its fault. */
bool program_run(const struct program *program, const struct run_request *request,
                 const struct call *calls, size_t count, struct outcome *outcomes, GError **err);

/* For a msopgen operator that is to be called elsewhere: its host side, whatever its kernel is. */
struct program *program_build_host(struct toolchain *toolchain, const struct build_request *request,
                                   GError **err);
/* Runs such a program as far as the tiling. Each call whose outcome is CALL_FINISHED is put in
 * `completed` (empty records, to be cleared either way, like the outcomes) with the forms that its
 * outputs would be given here, and with the defaults of the attributes that are numbers. An output
 * whose shape would be a guess is left open. */
bool program_complete(const struct program *program, const struct run_request *request,
                      const struct call *calls, size_t count, struct outcome *outcomes,
                      struct call *completed, GError **err);
