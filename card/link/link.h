/* A private folder and processes at a place, kept by a small agent in the place's own Python.
 *
 * When the link ends, in whatever way, the agent ends its processes and removes its folder. A lost
 * link is STATUS_ENVIRONMENT, and stays lost. Safe on any thread: calls take turns. */
#pragma once

#include "card/link/route.h"

#include <cJSON.h>

struct link;

/* On the main thread. The package optim_card (card/python/) is on the PYTHONPATH of all that it
 * starts. */
struct link *link_open(struct route *route, const struct place *place, GError **err);
void link_close(struct link *link); /* takes NULL */

/* A new empty folder there. Its path has only letters, digits and `/._-`, and no link in it. */
const char *link_folder(struct link *link, GError **err);
/* Removes a file or a tree that is below such a folder, as far as it can. */
void link_remove(struct link *link, const char *far_path);

/* Files of any size, streamed. They keep their executable bit, and get their folders. */
bool link_put(struct link *link, const char *path, const char *far_path, GError **err);
bool link_get(struct link *link, const char *far_path, const char *path, GError **err);
/* The files and symbolic links that `paths` (strings) name below `root`. */
bool link_put_all(struct link *link, const char *root, const GArray *paths, const char *far_root,
                  GError **err);

struct far_command {
    const char *script;             /* in bash, as for route_run */
    const char *const *arguments;   /* "$@"; may be NULL */
    const char *folder;             /* NULL for the link's own */
    const char *const *environment; /* "NAME=VALUE"; may be NULL */
    double timeout_s;               /* 0 for none; then its whole process group is ended */
};

/* As process_run, but long output keeps its end. */
bool link_run(struct link *link, const struct far_command *command, struct process_result *result,
              GError **err);

/* A process that stays, and answers each request with a reply, both JSON objects. In Python:
 * optim_card.conversation.serve(answer). What it prints stays out of the conversation. */
struct far_process;

/* The command's time-out is not used. */
struct far_process *far_start(struct link *link, const struct far_command *command, GError **err);
/* Sets `*reply`; or leaves it NULL, having ended the process, if none came in time or it died. The
 * result says how it ended, and has what it printed meanwhile in `errors`. Each time that the
 * process calls conversation.beat(), the time-out starts afresh. */
bool far_ask(struct far_process *process, const cJSON *request, double timeout_s, cJSON **reply,
             struct process_result *result, GError **err);
void far_stop(struct far_process *process); /* also frees it; takes NULL */
