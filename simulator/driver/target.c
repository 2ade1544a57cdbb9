/* Takes the steps of a build in their order, several at a time. */
#include "simulator/driver/target.h"

#include "base/files.h"
#include "base/parallel.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/project_path.h"

void target_add_sources(struct target *target, const GArray *sources, bool registers)
{
    EACH (const char *, source, sources) {
        struct unit unit = {.target = target, .source = *source, .registers = registers};

        APPEND(&target->units, &unit);
    }
}

static void search_in(struct target *target, const struct place *root, const char *folder)
{
    struct place place = place_below(root, folder);

    APPEND(&target->search_path, &place);
}

/* The fallback also stands in for each source's own folder, where quoted includes look first. */
void target_configure(struct target *target, const struct recipe_side *side)
{
    const char *alias = fallback_alias(target->request->fallback_root);
    struct place project = {target->request->root, PROJECT_ALIAS, "project"};
    struct place fallback = {alias, alias, "fallback"};

    target->fallback = alias;
    target->defines = side->defines;
    EACH (const char *, folder, side->include_dirs)
        search_in(target, &project, *folder);
    if (!target->fallback)
        return;
    EACH (struct unit, unit, target->units)
        search_in(target, &fallback, path_parent(unit->source));
    EACH (const char *, folder, side->include_dirs)
        search_in(target, &fallback, *folder);
}

void target_see_stubs(struct target *target, const struct target *kernel)
{
    EACH (struct unit, unit, kernel->units) {
        struct place generated = {unit->stubs, unit->stubs, "generated"};

        APPEND(&target->search_path, &generated);
    }
}

static bool prepare_unit(void *context, size_t index, GError **err)
{
    struct target *target = context;
    struct unit *unit = AT(target->units, struct unit, index);
    bool needs_stubs = target->side == SIDE_KERNEL && !target->epilogue;

    return step_key(unit, err) && (!needs_stubs || step_stubs(unit, err));
}

static void look_up(struct target *target)
{
    g_autoptr(GArray) facts = NULL;

    words_add(&facts, "library", target->toolchain->identity, NULL);
    EACH (struct unit, unit, target->units)
        strings_add(&facts, unit->key);
    if (target->uses)
        strings_add(&facts, target->uses->key);
    target->linked_key = artifact_key(facts);
    for (int i = 0; i < target->request->knobs.count; i++)
        strings_add(&facts, internf("%d", target->request->knobs.values[i]));
    target->key = artifact_key(facts);
    target->folder = artifact_find(target->key);
}

bool target_prepare(struct target *target, GError **err)
{
    if (!parallel_for(LENGTH(target->units), target->request->jobs, prepare_unit, target, err))
        return false;
    look_up(target);
    return true;
}

void target_absorb(struct target *target, const struct target *part)
{
    EACH (struct unit, unit, part->units)
        APPEND(&target->units, unit);
    look_up(target);
}

static bool compile_unit(void *context, size_t index, GError **err)
{
    struct unit *unit = ((GPtrArray *)context)->pdata[index];

    /* In a first build, the host's prelude is still being compiled by then. */
    return step_object(unit, err) &&
           (unit->target->side == SIDE_HOST || step_hooks(unit->target, err));
}

bool targets_build(struct target *targets, size_t count, GError **err)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new();

    for (struct target *target = targets; target < targets + count; target++)
        if (!target->folder)
            EACH (struct unit, unit, target->units)
                g_ptr_array_add(units, unit);
    if (!parallel_for(units->len, targets->request->jobs, compile_unit, units, err))
        return false;
    for (struct target *target = targets; target < targets + count; target++)
        if (!target->folder && !step_library(target, err))
            return false;
    return true;
}

void target_clear(struct target *target)
{
    g_clear_pointer(&target->search_path, g_array_unref);
    g_clear_pointer(&target->units, g_array_unref);
}
