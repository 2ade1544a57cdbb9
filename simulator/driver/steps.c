/* The steps before compiling: a unit's key, and its stubs. */
#include "simulator/driver/steps.h"

#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/pass.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/stubs.h"

#define TRAITS_NAME "traits.json"

bool unit_is_mixed(const struct unit *unit)
{
    return unit->traits.launches || unit->target->holds_host_code;
}

struct place unit_place(const struct unit *unit)
{
    struct place root = {unit->target->request->root, PROJECT_ALIAS, "project"};

    return place_below(&root, unit->source);
}

static const char *compute_key(const struct unit *unit, bool *is_by_files, GError **err)
{
    const struct target *target = unit->target;
    struct place source = unit_place(unit);
    const char *content = includes_digest(target->toolchain, &source, target->search_path, NULL);
    g_auto(ProcessResult) result = {0};
    g_autoptr(GArray) facts = NULL;

    *is_by_files = content != NULL;
    if (!content && !pass_preprocess(unit, target->toolchain, EXTENT_SOURCE, &result, err))
        return NULL;
    words_add(&facts, target->toolchain->identity, target->side == SIDE_KERNEL ? "kernel" : "host",
              target->prelude, strings_join(target->flags, " "),
              artifact_key_of("preamble", target->preamble),
              artifact_key_of("epilogue", target->epilogue), unit->registers ? "weak" : "strong",
              target->holds_host_code ? "mixed" : "plain",
              content ? content : digest_bytes(result.out->str, result.out->len), NULL);
    words_add_all(&facts, target->defines);
    return artifact_key(facts);
}

bool step_key(struct unit *unit, GError **err)
{
    if (!path_is_file(unit_place(unit).path))
        return fail_at(err, STATUS_BAD_INPUT, unit->source, 0, "this source file does not exist");
    unit->key = compute_key(unit, &unit->is_keyed_by_files, err);
    return unit->key != NULL;
}

bool unit_check_unchanged(const struct unit *unit, GError **err)
{
    const char *key = compute_key(unit, &(bool){false}, err);

    return key && (key == unit->key ||
                   fail_at(err, STATUS_ENVIRONMENT, unit->source, 0,
                           "this file or a header changed while it was compiled; run again"));
}

bool step_preprocess(const struct unit *unit, struct process_result *result, GError **err)
{
    return pass_preprocess(unit, unit->target->toolchain, EXTENT_OWN, result, err) &&
           unit_check_unchanged(unit, err);
}

static bool make_stubs(const char *folder, const void *context, GError **err)
{
    const struct unit *unit = context;
    g_auto(ProcessResult) result = {0};

    if (!step_preprocess(unit, &result, err))
        return false;

    struct traits traits = traits_of(result.out->str, unit->target->fallback);
    GArray *entries = entries_find(result.out->str, unit->target->fallback);
    bool written = stubs_write(folder, entries, err) &&
                   record_save(&traits_type, &traits, path_join(folder, TRAITS_NAME), err);
    record_list_free(&entry_type, &entries);
    return written;
}

bool step_stubs(struct unit *unit, GError **err)
{
    unit->stubs = artifact_get(artifact_key_of("stubs", unit->key), make_stubs, unit, err);
    return unit->stubs &&
           record_load(&traits_type, &unit->traits, path_join(unit->stubs, TRAITS_NAME), err);
}
