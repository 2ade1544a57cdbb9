#include "orchestrator/program/goldens.h"

#include "base/files.h"
#include "orchestrator/gate/compare.h"
#include "workspace/file_kinds.h"

#include <sys/stat.h>

/* "z", of output_z.bin and of z_golden.bin. */
static const char *subject_of(const char *path)
{
    g_autoptr(GRegex) role =
        g_regex_new("golden|expect(ed)?|ref(erence)?|out(put)?|actual|result|[_-]",
                    REGEX_BYTES | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *subject = g_regex_replace_literal(role, stem_of(path), -1, 0, "", 0, NULL);

    return intern(subject);
}

static const char *output_for(const char *golden, const GArray *goldens, const GArray *outputs)
{
    EACH (const char *, output, outputs)
        if (subject_of(*output) == subject_of(golden))
            return *output;
    return goldens->len == 1 && LENGTH(outputs) == 1 ? *AT(outputs, const char *, 0) : NULL;
}

static int64_t file_bytes(const char *path)
{
    struct stat facts;

    return stat(path, &facts) == 0 ? facts.st_size : 0;
}

static void keep_first(struct text *kept, struct text text)
{
    if (!kept->in[0])
        *kept = text;
}

static bool compare_pair(const struct stage *stage, const char *output, const char *golden,
                         struct file_comparison *comparison, GError **err)
{
    g_autoptr(GArray) shape = NULL;
    struct tensor actual = {.path = path_join(stage->run_folder, output)};
    struct tensor expected = {.path = path_join(stage->run_folder, golden)};
    int64_t bytes = file_bytes(expected.path);
    bool is_typed = stage_file_type(stage, golden, &expected.dtype);
    struct deviation deviation;

    if (file_bytes(actual.path) != bytes) {
        keep_first(&comparison->difference,
                   SAY("program.size_differs", WITH("output", "%s", output),
                       WITH("golden", "%s", golden),
                       WITH("bytes", "%" G_GINT64_FORMAT, file_bytes(actual.path)),
                       WITH("expected", "%" G_GINT64_FORMAT, bytes)));
        return true;
    }
    actual.dtype = expected.dtype = is_typed ? expected.dtype : OPTIM_UINT8;
    APPEND(&shape, &(int64_t){bytes / (int64_t)dtype_size(actual.dtype)});
    actual.shape = expected.shape = shape;
    if (!tensors_compare(&actual, &expected, NULL,
                         stage->session->project.config.tolerance[actual.dtype], &deviation, err))
        return false;
    if (deviation_miss(&deviation, NULL) < 1)
        return true;

    struct text difference = SAY(
        is_typed ? "program.values_differ" : "program.bytes_differ", WITH("output", "%s", output),
        WITH("golden", "%s", golden), WITH("dtype", "%s", dtype_names[actual.dtype]),
        WITH("where", "%s",
             deviation.first_bad ? deviation.first_bad
                                 : internf("mean e = %.3g", deviation.mean_error)));

    keep_first(&comparison->difference, difference);
    if (deviation.mismatch && dtype_is_float(actual.dtype))
        keep_first(&comparison->misplaced, difference);
    return true;
}

bool goldens_compare(const struct stage *stage, struct file_comparison *comparison, GError **err)
{
    g_autoptr(GArray) goldens = stage_goldens(stage);
    g_autoptr(GArray) outputs = stage_outputs(stage);

    *comparison = (struct file_comparison){0};
    EACH (const char *, golden, goldens) {
        const char *output = output_for(*golden, goldens, outputs);

        if (!output) {
            keep_first(&comparison->difference,
                       SAY("program.no_output", WITH("golden", "%s", *golden)));
            continue;
        }
        strings_add(&comparison->compared, *golden);
        if (!compare_pair(stage, output, *golden, comparison, err))
            return false;
    }
    return true;
}

void file_comparison_clear(struct file_comparison *comparison)
{
    g_clear_pointer(&comparison->compared, g_array_unref);
}
