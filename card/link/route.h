/* The way to the machine that has the card: this one, or another through the system's ssh. */
#pragma once

#include "card/link/channel.h"
#include "workspace/config.h"

/* Where on that machine a program runs. Paths are the far side's. All NULL is its plain shell. */
struct place {
    const char *container; /* a running one */
    const char *conda;     /* the prefix of an environment, inside the container if there is one */
    const char *cann_script; /* set_env.sh, which is sourced first */
    const char *python;      /* NULL: the environment's, else python3 */
};

struct route;

/* Connects, on the main thread. ssh may ask for a password on the terminal, once, and itself: optim
 * never sees it. Failures, here and below, are STATUS_ENVIRONMENT. */
struct route *route_open(const struct npu_settings *settings, GError **err);
void route_close(struct route *route); /* takes NULL */

/* Runs a bash script at `place`, with `arguments` (NULL-terminated; may be NULL) as "$@" and the
 * place's interpreter as $OPTIM_PYTHON, which PATH also leads to. It needs no Python there, and
 * leaves no file. Only a broken route or an interrupt is an error; the rest is in the result, which
 * holds nothing that a login script printed. A signal shows as in a shell, as 128 and its number.
 * Any thread. */
bool route_run(struct route *route, const struct place *place, const char *script,
               const char *const *arguments, double timeout_s, struct process_result *result,
               GError **err);

/* For the link: starts such a script with the channel as its input and output, and leaves it to
 * end when that input does. On the main thread. Close the channel either way. */
bool route_start(struct route *route, const struct place *place, const char *script,
                 const char *const *arguments, struct channel *channel, GError **err);
/* For messages: "this machine", "root@npu1", "the container dev on root@npu1". */
const char *route_name(const struct route *route, const struct place *place);
