/* Makes a kernel count its own arithmetic, in the counters of simulator/arithmetic.h. */
#pragma once

/* These have the compiler put a call at the start of each basic block, and write for GNU as. The
 * comments of clang++ can hold any byte. A jump table for AArch64 has entries just wide enough for
 * the code as it was compiled, so a guarded division could make it jump astray. */
#define BLOCK_COUNTS_GCC_FLAGS "-fsanitize-coverage=trace-pc -fno-jump-tables"
#define BLOCK_COUNTS_CLANG_FLAGS                                                                   \
    "-fsanitize-coverage=bb,no-prune,trace-pc -fno-integrated-as -fno-verbose-asm "                \
    "-fno-jump-tables"

/* Takes such a compiler's assembly for x86-64 or AArch64, with line numbers, and makes each of
 * those calls count its block. Only code from the project's files counts. The caller frees the
 * result. */
char *block_counts_add(const char *assembly);
