/* The pipes that barriers, flags and queues put in order. Names may be NULL. */
#pragma once

#include "base/evidence.h"
#include "checkers/source/model.h"

/* A2 has this many for each pair of pipes, and every slot of a queue takes one. */
enum { EVENT_IDS = 8 };

/* As HardEvent spells it: "MTE2". */
const char *pipe_letters(enum pipe pipe);
/* Of "PIPE_V". "PIPE_ALL" is PIPE_COUNT. False for the cube's pipes, and any other word. */
bool pipe_named(const char *name, enum pipe *pipe);
/* Of "MTE2_V", likewise. */
bool event_pipes(const char *name, enum pipe *from, enum pipe *to);
/* Of a PipeBarrier, in either spelling. False for any other node. */
bool barrier_pipe(const struct syntax *call, enum pipe *pipe);
bool is_full_barrier(const struct syntax *call);
/* The pipe that fills a queue's tensors, and the one that takes them. False, with both left alone,
 * unless it is an input queue, an output queue, or a TQueBind from the one to the other. */
bool queue_pipes(const struct symbol *queue, enum pipe *producer, enum pipe *consumer);
