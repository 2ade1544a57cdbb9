/* optim's own comparison of a program's output files with the golden ones. */
#pragma once

#include "orchestrator/program/stage.h"

struct file_comparison {
    GArray *compared;       /* the golden files */
    struct text difference; /* the first that breaks the precision standard; or none */
    struct text misplaced;  /* the first NaN or infinity on one side only; or none */
};

/* Files pair by name (output_z.bin, golden_z.bin), or by being the only two. A golden file whose
 * type is not known must match byte for byte. Clear the comparison either way. */
bool goldens_compare(const struct stage *stage, struct file_comparison *comparison, GError **err);

void file_comparison_clear(struct file_comparison *comparison);
typedef struct file_comparison FileComparison; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileComparison, file_comparison_clear)
