/* The chips that optim knows, from simulator/chips/, and those of users' files. */
#pragma once

#include "base/constants/scalar.h"
#include "base/constants/system.h"
#include "base/constants/vector.h"
#include "base/record.h"

#include <stdint.h>

/* The timing model's constants. The architecture's files in simulator/chips/architectures/ say
 * what each means, under the same name in lower case. */
#define MODEL_CONSTANTS(X) SYSTEM_CONSTANTS(X) VECTOR_CONSTANTS(X) SCALAR_CONSTANTS(X)

#define MODEL_ENUMERATOR(name) MODEL_##name,
enum model_constant { MODEL_CONSTANTS(MODEL_ENUMERATOR) MODEL_COUNT };

struct chip_constant {
    const char *key;    /* "launch_us" */
    double value;       /* above zero */
    bool calibrated;    /* else it is a guess */
    const char *basis;  /* the public source, or the reason for the guess */
    bool fits;          /* a fit may move it, */
    double least, most; /* within these */
    bool is_own;        /* the chip's file sets it, in place of its architecture's value */
};

/* Owns nothing, so a copy with other constants is a chip too. */
struct chip {
    const char *name; /* "Ascend910B1" */
    int cube_cores;
    int vector_cores;
    double clock_mhz;
    int64_t ub_bytes;
    int64_t l2_bytes;
    const char *architecture; /* "dav-2201" */
    const char *file;         /* absolute; NULL for a chip that comes with optim */
    const char *calibration;  /* what the file says that it was fitted to; else NULL */
    struct chip_constant model[MODEL_COUNT];
};

#define CHIP_DEFAULT "Ascend910B1"
enum {
    CHIP_FORMAT_VERSION = 1,
    CHIP_CORE_LIMIT = 64,       /* no chip has more vector cores */
    CHIP_CACHE_LINE_BYTES = 64, /* of the scalar unit's data cache */
    CHIP_GM_LINE_BYTES = 512,   /* the unit in which L2 holds GM */
    CHIP_UB_LIMIT = 256 << 10,  /* no chip has more UB */
    CHIP_BLOCK_BYTES = 32,      /* the unit in which UB is laid out, and DataCopy moves data */
};

/* Whether `name` is the path of a chip file: it has a slash, or ends in .yaml or .yml. */
bool chip_names_file(const char *name);
/* Finds a chip by name, in any case and with or without "Ascend", or by the path of its file. The
 * result lives as long as the process. Safe on any thread. An unknown name is bad input, and the
 * message lists the known ones. */
const struct chip *chip_find(const char *name, GError **err);
/* What chip_find takes to find this chip in another process: its file, else its name. */
const char *chip_address(const struct chip *chip);
/* Changes with any fact, any constant, and which constants are guesses. Interned. */
const char *chip_digest(const struct chip *chip);

/* A chip with the other number of vector cores (40 for 48, 48 for 40), on which every change
 * must also be right. */
const struct chip *chip_sibling(const struct chip *chip, GError **err);

/* Reads a chip file from anywhere, in three layers: the files of the architecture that it names,
 * the values that were fitted to published times, and its own keys. */
bool chip_load(struct chip *chip, const char *path, GError **err);
/* Gives `chip` as it is without the middle layer: where our own fit starts. */
bool chip_load_priors(struct chip *priors, const struct chip *chip, GError **err);

double chip_constant(const struct chip *chip, enum model_constant constant);
/* A constant that is a number of cycles, as a time. */
double chip_cycles_us(const struct chip *chip, enum model_constant cycles);
/* How long a kernel takes whose slowest core alone would need `core_us`, and whose traffic alone
 * `memory_us`: a little more than the longer of the two. */
double chip_contended_us(const struct chip *chip, double core_us, double memory_us);
