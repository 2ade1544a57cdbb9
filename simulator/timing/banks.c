/* Plays an instruction's reads and writes against the banks, cycle by cycle.
 *
 * UB's 32 B blocks are dealt in turn to 16 groups, and each 64 KiB has its own bank in every
 * group. In one cycle a group serves one read and one write, and a bank only one of the two
 * (asc-devkit, bank_conflict_ub). A beat, which is a repeat or an equal part of one, reads what it
 * can in each cycle until it has all its blocks. Its write comes a fixed time later, and goes
 * before any read. */
#include "simulator/timing/banks.h"

#include <string.h>

enum {
    GROUPS = 16,
    BANK_BLOCKS = (64 << 10) / CHIP_BLOCK_BYTES,
    BANKS = 64,
    PATH_BLOCKS = 8,
    /* From a beat's last read to its write. The vendor says only that the write falls between
     * the reads of its banks, which any odd lag does. This one also gives the stalls of the two
     * layouts of bank_conflict_ub in which it does not. */
    WRITE_LAG = 15,
    HORIZON = 32, /* more cycles than a write can lie ahead */
    REMEMBERED = 512,
};

/* It has no padding, so it can be compared as bytes. */
struct pattern {
    struct operand_path paths[EVENT_MAX_SPANS];
    uint32_t repeats;
    uint32_t beats; /* in each */
};

struct ports {
    uint32_t now;
    uint64_t written[HORIZON]; /* a bit for each bank, by cycle */
};

/* Appends the bank of each block of a beat. Its group is that number modulo GROUPS. */
static int add_banks(uint8_t *banks, int count, const struct operand_path *path, uint32_t beat,
                     uint32_t beats)
{
    uint32_t share = PATH_BLOCKS / beats;
    uint32_t start = path->first + beat / beats * path->repeat_stride;
    /* A source of one block is read again in every beat. */
    uint32_t first = path->block_stride ? beat % beats * share : 0;

    for (uint32_t i = first; i < MIN(first + share, path->blocks); i++) {
        uint32_t block = start + i * path->block_stride;

        banks[count++] = (uint8_t)((block / BANK_BLOCKS * GROUPS + block % GROUPS) % BANKS);
    }
    return count;
}

/* Serves one cycle, and leaves at the start of `banks` the reads that must wait. */
static int serve(struct ports *ports, uint8_t *banks, int count)
{
    uint64_t written = ports->written[ports->now % HORIZON];
    unsigned groups = 0;
    int left = 0;

    ports->written[ports->now++ % HORIZON] = 0;
    for (int i = 0; i < count; i++)
        if (written >> banks[i] & 1 || groups >> banks[i] % GROUPS & 1)
            banks[left++] = banks[i];
        else
            groups |= 1U << banks[i] % GROUPS;
    return left;
}

/* Books the write of the beat that has just been read. Returns the cycles that it takes. */
static uint32_t book_write(struct ports *ports, const uint8_t *banks, int count)
{
    uint32_t taken[GROUPS] = {0};
    uint32_t cycles = 0;

    for (int i = 0; i < count; i++) {
        uint32_t turn = taken[banks[i] % GROUPS]++;

        ports->written[(ports->now - 1 + WRITE_LAG + turn) % HORIZON] |= (uint64_t)1 << banks[i];
        cycles = MAX(cycles, turn + 1);
    }
    return cycles;
}

static void play_beat(struct ports *ports, const struct pattern *pattern, uint32_t beat)
{
    uint8_t reads[EVENT_MAX_SPANS * PATH_BLOCKS], writes[EVENT_MAX_SPANS * PATH_BLOCKS];
    int read_count = 0, write_count = 0;
    uint32_t start = ports->now;

    for (int i = 0; i < EVENT_MAX_SPANS; i++)
        if (pattern->paths[i].is_write)
            write_count = add_banks(writes, write_count, &pattern->paths[i], beat, pattern->beats);
        else
            read_count = add_banks(reads, read_count, &pattern->paths[i], beat, pattern->beats);
    do
        read_count = serve(ports, reads, read_count);
    while (read_count > 0);
    for (uint32_t end = start + book_write(ports, writes, write_count); ports->now < end;)
        serve(ports, reads, 0);
}

/* Sources that are the same place are read once. */
static bool is_read_already(const struct operand_path *paths, int index)
{
    for (int i = 0; i < index; i++)
        if (memcmp(&paths[i], &paths[index], sizeof *paths) == 0)
            return true;
    return false;
}

/* Within one 64 KiB only the first group matters, so a loop over rows makes few patterns. */
static struct operand_path lowest_alike(struct operand_path path, uint32_t repeats)
{
    uint32_t offset = path.first % BANK_BLOCKS;
    uint64_t reach =
        (uint64_t)(repeats - 1) * path.repeat_stride + (path.blocks - 1U) * path.block_stride;

    if (offset + reach < BANK_BLOCKS)
        path.first = (uint16_t)(path.first - offset + offset % GROUPS);
    return path;
}

static size_t hash_of(const struct pattern *pattern)
{
    uint64_t words[sizeof *pattern / sizeof(uint64_t)];
    uint64_t hash = 0;

    memcpy(words, pattern, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9E3779B97F4A7C15U;
    return (size_t)(hash >> 40);
}

uint32_t bank_stalls(const struct operand_path paths[EVENT_MAX_SPANS], uint32_t repeats,
                     uint32_t beats)
{
    static struct answer {
        struct pattern pattern;
        uint32_t stalls;
    } answers[REMEMBERED];
    struct pattern pattern = {.repeats = repeats, .beats = beats};

    for (int i = 0; i < EVENT_MAX_SPANS && repeats > 0; i++)
        if (paths[i].blocks > 0 && !is_read_already(paths, i))
            pattern.paths[i] = lowest_alike(paths[i], repeats);

    struct answer *answer = &answers[hash_of(&pattern) % REMEMBERED];

    if (memcmp(&answer->pattern, &pattern, sizeof pattern) != 0) {
        struct ports ports = {0};

        for (uint32_t beat = 0; beat < repeats * beats; beat++)
            play_beat(&ports, &pattern, beat);
        *answer = (struct answer){pattern, ports.now - repeats * beats};
    }
    return answer->stalls;
}
