/* What a profiler's files say, summed up. Times that they do not give are NaN, strings NULL. */
#pragma once

#include "card/profiler/files.h"
#include "card/profiler/launches.h"

/* What only msprof op tells of a launch. */
struct replay_facts {
    int cores;         /* rows of the kind of core that ran longest; 0 if there are none */
    double fastest_us; /* of those cores */
    double mean_us;
    double slowest_us;
    double conflicts; /* the share of cycles lost to conflicts of banks and of bank groups */
    double clock_mhz;
    double rated_mhz;
};
extern const struct replay_facts no_replay_facts;

/* Launches at the start that took longer than those after them. */
struct slow_start {
    int launches; /* 0 if there are none */
    double median_us;
    double later_median_us;
};

/* The launches of one name; from op_statistic, of one type. */
struct kernel_summary {
    const char *name;
    const char *type;
    const char *core;
    const char *shapes; /* if all its launches have the same */
    int64_t launches;
    double total_us;
    double median_us;
    double longest_us;
    int block_dim;                /* of the longest launch; 0 if unknown */
    double ratios[COUNTER_COUNT]; /* weighted by duration */
    int64_t launches_with_ratios;
    struct slow_start slow_start;
    struct replay_facts replay; /* of the longest launch */
};

struct core_summary {
    const char *name;
    int64_t launches;
    double total_us;
};

struct step_summary {
    int step;
    int64_t launches;
    struct coverage coverage;
};

/* From a capture's profiler_info.json. */
struct capture_info {
    const char *path;
    const char *level;
    const char *metrics;
    const char *cann_version;
    const char *torch_npu_version;
    const char *rank;
    const char *schedule; /* a JSON object */
};

enum { LISTED_KERNELS = 100, LISTED_STEPS = 1000 };

struct card_profile {
    const char *focus; /* only launches whose name or type holds this are counted; or NULL */
    enum table_family family;
    GArray *files;    /* struct profile_file */
    GArray *infos;    /* struct capture_info */
    GArray *warnings; /* struct profile_warning */
    int captures;

    int64_t launches;
    struct coverage coverage;
    double median_us;
    double longest_us;
    const char *longest_name;
    double ratios[COUNTER_COUNT]; /* weighted by duration */
    bool has_several_devices;
    bool has_several_streams;

    int64_t kernel_count;
    GArray *kernels; /* struct kernel_summary: the leading ones, by total; never empty */
    GArray *cores;   /* struct core_summary, by total */
    GArray *steps;   /* struct step_summary, in order */
};

/* Reads a file, or what is below a folder. Having no launch to count is STATUS_BAD_INPUT. Clear the
 * profile either way. */
bool card_profile_read(struct card_profile *profile, const char *path, const char *focus,
                       GError **err);
void card_profile_clear(struct card_profile *profile);
typedef struct card_profile CardProfile; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CardProfile, card_profile_clear)
