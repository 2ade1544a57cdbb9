/* Where one call of an operator spent its time. Back ends fill it; rules and reports read it.
 *
 * Counts are totals over all cores and launches unless a comment says otherwise. A back end
 * leaves NaN in a time that it does not know. */
#pragma once

#include "base/dtype.h"
#include "base/habit.h"

#include <stdint.h>

enum pipe { PIPE_SCALAR, PIPE_VECTOR, PIPE_LOAD /* MTE2 */, PIPE_STORE /* MTE3 */, PIPE_COUNT };
extern const char *const pipe_names[]; /* "scalar", "vector", "MTE2", "MTE3" */

enum site_kind {
    SITE_COPY_IN,    /* GM to UB */
    SITE_COPY_OUT,   /* UB to GM */
    SITE_COPY_LOCAL, /* UB to UB */
    SITE_VECTOR,
    SITE_SCALAR_GM, /* GetValue, SetValue or a raw pointer */
    SITE_SCALAR_UB,
    SITE_SYNC,
    SITE_HOST, /* a tensor call of the host code that moves device data */
};

/* One API call in the source, over every time that it ran. */
struct site_stats {
    struct location at;
    const char *api; /* "DataCopy", "Exp", "GetValue", "contiguous" */
    enum site_kind kind;
    enum optim_dtype dtype; /* of its first source, else of its destination */
    int64_t calls;
    int64_t bytes;
    int64_t max_bytes;       /* of one call */
    int64_t bursts;          /* contiguous runs that its copies moved */
    int64_t truncated_calls; /* copies that were rounded down to whole 32 B blocks */
    int64_t stepped_calls;   /* copies that directly followed their own previous call, with no
                              * other instruction between, both addresses moving by a steady step */
    int64_t max_repeat;      /* largest repeat count that the source passed; 0 in count forms */
    double busy_us;          /* time on its pipe, mean over the busy cores */
    double stall_us;         /* the same mean of the time that it, next on its pipe, had to wait */
    enum pipe stalled_on;    /* for this pipe most of all; PIPE_SCALAR stands for other cores */
};

/* One InitBuffer call in the source. Sizes and counts are those of the core with the most. */
struct buffer_stats {
    struct location at;
    bool is_queue;
    int slots; /* InitBuffer's count; 1 for a TBuf */
    int64_t slot_bytes;
    int64_t touched_bytes; /* the furthest byte of a slot that was read or written */
    int64_t turns;         /* AllocTensor calls */
    bool copied_in;        /* it was filled from GM */
    bool copied_out;       /* it was drained to GM */
};

/* One launch of a kernel. */
struct launch_stats {
    const char *name;
    struct location at; /* its `<<<>>>`, or else the kernel's definition */
    int block_dim;
    double time_us;
};
enum { LAUNCHES_LISTED = 1000 };

/* The time of a call in one scenario (scenario.h). */
struct scenario_time {
    const char *name;
    double time_us;
};

struct evidence {
    double time_us;      /* the whole call on the device: its latency */
    double launch_us;    /* of that, starting the cores */
    double host_us;      /* of that, device work of the host code's tensor calls */
    double core_us;      /* the slowest core alone, with memory to itself */
    double mean_core_us; /* the same, mean over the busy cores */
    double memory_us;    /* the kernels' traffic at the chip's bandwidth */
    double floor_us;     /* the bandwidth floor: each argument byte that was used read once, and
                          * each result byte written once */
    double pipe_us[PIPE_COUNT]; /* busy time on the slowest core */
    int launches;
    int block_dim;  /* of the longest launch, as are the two below */
    int cores_busy; /* cores that touched GM */
    int64_t ub_peak_bytes;
    int64_t gm_read_bytes;
    int64_t gm_written_bytes;
    int64_t hbm_bytes; /* of the kernels' traffic, as the memory system moves it */
    int64_t l2_bytes;
    GArray *core_list;   /* double: each core's microseconds in the longest launch */
    GArray *scenarios;   /* struct scenario_time, of those that were asked for */
    GArray *sites;       /* struct site_stats, by file and line */
    GArray *buffers;     /* struct buffer_stats, by file and line */
    GArray *launch_list; /* struct launch_stats, of the first LAUNCHES_LISTED */
    GArray *habits;      /* struct habit, if they were asked for, as a review does */
};
extern const struct record_type evidence_type;

/* NaN if that scenario was not asked for. */
double evidence_scenario_us(const struct evidence *evidence, const char *name);
/* That of one entry of a list; NaN if there is none. */
double evidence_time_us(const GArray *evidence, guint index);
