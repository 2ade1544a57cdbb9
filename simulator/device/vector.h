/* The parts of a vector instruction that have files of their own. Those that compute are called
 * after every check, with operands that are safe to touch. */
#pragma once

#include "simulator/device/registers.h"

enum optim_form vector_form(const struct optim_vector *call);
bool vector_reads_destination(const struct optim_vector *call);

/* The elements of a repeat, which the wider of its two types decides. */
uint32_t vector_lanes(const struct optim_vector *call);

/* The steps of an instruction that its repeat form shares: an event that has no spans yet, the
 * checks of what is not a tensor, and the arithmetic. */
struct event vector_event(const struct optim_vector *call, int64_t repeats);
struct event sorting_event(enum optim_dtype dtype, uint64_t records, int64_t asked_repeats);
struct event compaction_event(enum optim_dtype dtype, uint64_t repeats);
void vector_validate(const struct optim_vector *call);
void vector_compute(const struct optim_vector *call);

/* core_enter, for a call that is one instruction. */
void vector_enter(const struct optim_vector *call, const char *api, struct optim_site site);
/* False for a count of 0. A negative one stops the launch. */
bool vector_has_work(int64_t count);
/* One instruction of the call that is under way, with a count above 0. */
void vector_issue(const struct optim_vector *call);

/* The rest of a tensor, from a byte on. */
static inline struct optim_local vector_view(const struct optim_local *tensor, uint32_t offset)
{
    return (struct optim_local){tensor->address + offset, tensor->bytes - offset, tensor->buffer};
}

/* Checks a contiguous operand, and adds its span to the event. */
const struct span *vector_operand(struct event *event, const struct optim_local *tensor,
                                  uint64_t bytes, bool is_write, const char *role);
/* The same for the destination and the sources, which may coincide but not overlap. */
void vector_check_elementwise(struct event *event, const struct optim_vector *call);
/* Reports it if the kernel's buffers reach into the top of UB, which some calls overwrite. */
bool vector_has_reserve(void);
enum { RESERVED_BYTES = 8 * 1024 };

void elementwise_compute(const struct optim_vector *call);
/* Whether that does it all in one loop, which takes its sources from lazy_loads_place. */
bool elementwise_is_one_loop(const struct optim_vector *call);
/* Whether the call's results share no byte with that source. */
bool vector_is_apart(const struct optim_vector *call, const struct optim_local *source);

void compare_validate(const struct optim_vector *call);
void compare_check(struct event *event, const struct optim_vector *call);
void compare_compute(const struct optim_vector *call);
void select_validate(const struct optim_vector *call);
void select_check(struct event *event, const struct optim_vector *call);
void select_compute(const struct optim_vector *call);
void shift_validate(const struct optim_vector *call);
void shift_compute(const struct optim_vector *call);

/* Reports a rounding mode or a missing scale that the card would not accept. */
void cast_check(const struct optim_vector *call);
void cast_compute(const struct optim_vector *call);
/* Converts up to a chunk of elements as the call says. `to` may lie over `from`. */
void cast_elements(const struct optim_vector *call, uint8_t *to, const uint8_t *from, size_t count);

/* Whether it is CastDeq from int16. From int32 that is a plain Cast. */
bool is_requantising(const struct optim_vector *call);
enum { DEQ_TABLE_WORDS = 16 };
/* Reports it if the call needs another form of SetDeqScale than the last. */
void deq_check(const struct optim_vector *call);
void requantise_compute(const struct optim_vector *call);

/* How much of its work tensor a reduction overwrites. */
uint64_t reduce_work_bytes(const struct optim_vector *call);
/* Emits the flags with which the card passes a result through the scalar unit, if it does. */
void reduce_synchronise(const struct optim_vector *call);
/* The same after the later rounds of a ReduceMax or ReduceMin with a count. */
void reduce_finish_extreme(const struct optim_vector *call);
/* Emits the cost of one more round, over so many elements of the work tensor. */
void reduce_charge_round(const struct optim_vector *call, uint64_t count);
void reduce_compute(const struct optim_vector *call);
/* What changes no result. */
float reduce_neutral_value(const struct optim_vector *call);
/* Combines neighbours, up a tree, until `results` are left at the start of the chunk. */
void reduce_fold(const struct optim_vector *call, union chunk *chunk, size_t lanes, size_t results);
/* ReduceSum without isSetMask. */
void reduce_by_register(const struct optim_vector *call);
