/* All that one turn of a loop runs, in the operator's other functions too, and what changes from
 * one turn to the next. */
#pragma once

#include "checkers/source/model.h"

struct loop_turn {
    const struct syntax *loop;
    GPtrArray *calls; /* const struct syntax * */
    GPtrArray *roots; /* the loop, and each function that it leads to */
};
struct loop_turn turn_of(const struct syntax *loop);
void turn_clear(struct loop_turn *turn);
typedef struct loop_turn LoopTurn; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoopTurn, turn_clear)

bool turn_contains(const struct loop_turn *turn, const struct syntax *node);
/* Its first call of the framework's function of one of those names, or NULL. */
const struct syntax *turn_call(const struct loop_turn *turn, const char *names);
/* Does it call a function of the operator whose body is not known, as through a derived class? */
bool turn_has_hidden_call(const struct loop_turn *turn);
/* Does every turn come to the node, with no branch and no other loop on the way? */
bool turn_always_runs(const struct loop_turn *turn, const struct syntax *node);
/* May the value differ between turns? That of a tensor is where it starts; a queue's slots count as
 * one place. It errs towards yes. */
bool turn_changes(const struct loop_turn *turn, const struct syntax *expression);
/* The same of all the values that it goes through in a turn, so that a loop further in, which
 * starts anew each time, is no change. `slice` is the value's flow_slice(), with those of
 * the pointers that its global tensors are bound to. */
bool turn_moves_on(const struct loop_turn *turn, const GPtrArray *slice);
/* Does a turn give the tensor another address? */
bool turn_points_anew(const struct loop_turn *turn, const struct symbol *tensor);
