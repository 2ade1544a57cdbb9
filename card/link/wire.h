/* The messages between optim and its agent (optim_card/agent_requests.py).
 *
 * A frame is four bytes of size, highest first, and that many bytes. A message is a frame of JSON.
 * A stream is a row of frames, closed by an empty one. An empty frame in the place of a reply says
 * that the agent is still at work. A reply with "error" has no streams.
 *
 * | Request | Reply | Streams after the reply |
 * | folder | path | |
 * | remove, stop | empty | |
 * | put, and its stream | none | |
 * | settle | empty, if each put since the last one worked | |
 * | get | is_executable | the file |
 * | start | process | |
 * | run, ask | exit_code, signal, timed_out | output, errors, the process's own reply |
 *
 * A failure in the middle of a message loses the wire for good. */
#pragma once

#include "base/record.h"
#include "card/link/channel.h"

enum { WIRE_FRAME_SIZE = 1 << 18 };

struct wire {
    struct channel channel;
    const char *name; /* of the place */
    const char *loss; /* why it was lost; NULL until then */
};

cJSON *wire_request(const char *verb);
/* These two may hold bytes back until a reply is awaited. */
bool wire_send(struct wire *wire, const cJSON *request, GError **err);
bool wire_send_frame(struct wire *wire, const void *data, size_t size, GError **err);
/* Sends a request and waits for its reply. The agent's "error" reads "cannot <deed> on <name>". */
cJSON *wire_ask(struct wire *wire, const cJSON *request, const char *deed, GError **err);
/* Appends the next frame. */
bool wire_receive_frame(struct wire *wire, GString *into, GError **err);
/* Appends a whole stream. */
bool wire_receive_stream(struct wire *wire, GString *into, GError **err);
/* Hangs up, and waits for the agent to clean up. */
void wire_hang_up(struct wire *wire);
