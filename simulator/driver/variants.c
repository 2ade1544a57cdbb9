/* Surveys the kernel for a combination of types, picks its entry for a key, and builds that. */
#include "simulator/driver/variants.h"

#include "base/cache.h"
#include "base/files.h"
#include "base/parallel.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/diagnostics.h"
#include "simulator/driver/kernel_types.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/target.h"
#include "simulator/driver/variant_text.h"
#include "simulator/protocol.h"

#include <inttypes.h>
#include <string.h>

struct variants {
    const struct toolchain *toolchain;
    struct recipe recipe;
    struct build_request request; /* without a root */
    struct op_description description;
    struct held_sources *sources;
    const char *source_key;
    GMutex lock;
    GArray *built; /* struct variant */
};

/* Variants that are built together, from one copy of the sources. */
struct workshop {
    const struct variants *variants;
    struct build_request request;
    GArray *wanted; /* struct variant */
};

static void open_target(struct target *target, const struct toolchain *toolchain,
                        const struct build_request *request)
{
    *target = (struct target){toolchain, request, SIDE_KERNEL, .prelude = KERNEL_PRELUDE,
                              .never_launches = true};
    target_add_sources(target, request->recipe->kernel.sources, false);
    g_array_set_size(target->units, 1);
    target_configure(target, &request->recipe->kernel);
}

static const char *source_of(const struct variants *variants)
{
    return *AT(variants->recipe.kernel.sources, const char *, 0);
}

static bool take_survey(const struct workshop *shop, struct variant_plan *plan, GError **err)
{
    g_autofree char *preamble = variant_survey_preamble(plan);
    g_auto(Target) target;

    open_target(&target, shop->variants->toolchain, &shop->request);
    target.preamble = preamble;
    return step_key(array_begin(target.units), err) &&
           survey_take(array_begin(target.units), &plan->survey, err);
}

/* Whether they differ only as AddCustom and add_custom do. */
static bool is_same_name(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += strspn(first, "_");
        second += strspn(second, "_");
        if (g_ascii_tolower(*first) != g_ascii_tolower(*second))
            return false;
        if (!*first)
            return true;
    }
}

static const char *expected_entry(const struct op_description *description)
{
    return description->kernel_entry ? description->kernel_entry : description->type;
}

static bool choose_entry(const struct variants *variants, struct variant_plan *plan, GError **err)
{
    const char *name = expected_entry(plan->description);

    EACH (struct entry, entry, plan->survey.entries)
        if (!plan->entry && (is_same_name(entry->name, name) || plan->survey.entries->len == 1))
            plan->entry = entry;
    return plan->entry ||
           fail_at(err, STATUS_BAD_INPUT, source_of(variants), 0,
                   "no __global__ function here is named after %s, so it has no kernel", name);
}

static struct location entry_location(const struct entry *entry)
{
    const char *file = project_path(entry->at.file, NULL);

    return (struct location){file ? file : entry->at.file, entry->at.line};
}

static const char *first_key(const struct variant_plan *plan)
{
    const struct survey *survey = &plan->survey;

    if (plan->entry->is_template)
        return internf("%" PRIu64, template_keys_first(&survey->template_keys, plan->description,
                                                       plan->combination));
    return survey->tested_keys ? *AT(survey->tested_keys, const char *, 0) : intern("0");
}

/* Why a card would have no kernel for the key, or NULL. */
static const char *choose_for_key(struct variant_plan *plan, struct variant *variant)
{
    const struct survey *survey = &plan->survey;

    if (plan->entry->is_template && survey->template_keys.parameters) {
        if (template_keys_decode(&survey->template_keys,
                                 g_ascii_strtoull(plan->tiling_key, NULL, 10), &plan->choice))
            return NULL;
        return internf("the host set the tiling key %s, which stands for no template arguments "
                       "that ASCENDC_TPL_SEL selects, so a card has no kernel for it; make the key "
                       "with GET_TPL_TILING_KEY, from values that are selected",
                       plan->tiling_key);
    }
    if (strings_contain(survey->tested_keys, plan->tiling_key) ||
        (!survey->tested_keys && strcmp(plan->tiling_key, "0") == 0))
        return NULL;
    variant->is_key_hidden = survey->tests_other_keys;
    if (variant->is_key_hidden)
        return NULL;
    return internf("the host set the tiling key %s, but the kernel tests %s%s, so a card has no "
                   "kernel for it; add a TILING_KEY_IS branch, or set another key",
                   plan->tiling_key,
                   survey->tested_keys ? "only for " : "for none and is built only for 0",
                   strings_join(survey->tested_keys, ", "));
}

static bool build_library(const struct workshop *shop, const struct variant_plan *plan,
                          struct variant *variant, GError **err)
{
    g_autofree char *preamble = variant_preamble(plan);
    g_autofree char *epilogue = variant_epilogue(plan);
    g_auto(Target) target;

    open_target(&target, shop->variants->toolchain, &shop->request);
    target.preamble = preamble;
    target.epilogue = epilogue;
    AT(target.units, struct unit, 0)->traits = plan->survey.traits;
    if (!target_prepare(&target, err) || !targets_build(&target, 1, err))
        return false;
    variant->library = path_join(target.folder, LIBRARY_NAME);
    variant->cache_key = target.key;
    return true;
}

static bool build_planned(const struct workshop *shop, struct variant_plan *plan,
                          struct variant *variant, GError **err)
{
    if (!take_survey(shop, plan, err) || !choose_entry(shop->variants, plan, err))
        return false;
    if (!variant->tiling_key)
        variant->tiling_key = first_key(plan);
    plan->tiling_key = variant->tiling_key;
    variant->entry = plan->entry->name;
    variant->is_misnamed = !is_same_name(variant->entry, expected_entry(plan->description));
    variant->at = entry_location(plan->entry);
    variant->parameter_count = (int)LENGTH(plan->entry->parameters);
    variant->problem = choose_for_key(plan, variant);
    variant->lacks_key = variant->problem != NULL;
    variant->task = plan->choice.task;
    return variant->problem || build_library(shop, plan, variant, err);
}

/* Fills in the rest of a variant. One without a key gets the kernel's first. */
static bool build_variant(const struct workshop *shop, struct variant *variant, GError **err)
{
    struct variant_plan plan = {&shop->variants->description, shop->variants->sources,
                                .combination = variant->combination};
    bool built = build_planned(shop, &plan, variant, err);

    record_clear(&survey_type, &plan.survey);
    g_clear_pointer(&plan.choice.arguments, g_array_unref);
    return built;
}

static bool build_first(void *context, size_t index, GError **err)
{
    const struct workshop *shop = context;
    struct variant *variant = AT(shop->wanted, struct variant, index);

    return build_variant(shop, variant, err) &&
           (!variant->problem ||
            fail_at(err, STATUS_BAD_INPUT, variant->at.file, variant->at.line,
                    "ASCENDC_TPL_SEL selects no arguments for %s: each of its groups needs some of "
                    "the declared values of every parameter",
                    variant->entry));
}

static const char *input_types(const struct op_description *description, int combination)
{
    g_autoptr(GArray) types = NULL;

    EACH (struct port, input, description->inputs)
        strings_add(&types, internf("%s of %s", input->name,
                                    kernel_type_name(port_entry(input->dtypes, combination))));
    return strings_join(types, ", ");
}

static bool build_later(void *context, size_t index, GError **err)
{
    const struct workshop *shop = context;
    struct variant *variant = AT(shop->wanted, struct variant, index);
    g_autoptr(GError) error = NULL;

    if (build_variant(shop, variant, &error))
        return true;
    variant->at = error_location(error);
    variant->is_unsupported = g_str_has_prefix(error->message, UNSUPPORTED_PREFIX);
    if (variant->is_unsupported)
        variant->problem = intern(error->message + strlen(UNSUPPORTED_PREFIX));
    else if (error_status(error) == STATUS_BAD_INPUT)
        variant->problem = internf(
            "the kernel does not build for the tiling key %s with %s: %s", variant->tiling_key,
            input_types(&shop->variants->description, variant->combination), error->message);
    else
        g_propagate_error(err, g_steal_pointer(&error));
    return variant->problem != NULL;
}

static bool build_all(struct variants *variants, const GArray *wanted, parallel_task build,
                      GError **err)
{
    const char *folder = folder_temporary(err);

    if (!folder)
        return false;

    g_autoptr(GArray) list = g_array_copy((GArray *)wanted);
    struct workshop shop = {variants, variants->request, list};
    shop.request.root = held_sources_write(variants->sources, folder, err);

    bool built = shop.request.root && parallel_for(list->len, shop.request.jobs, build, &shop, err);
    path_remove(folder);
    g_mutex_lock(&variants->lock);
    EACH (struct variant, variant, list)
        if (built && !variants_find(variants->built, variant))
            APPEND(&variants->built, variant);
    g_mutex_unlock(&variants->lock);
    return built;
}

static bool are_plain(const GArray *ports, int combination)
{
    EACH (struct port, port, ports)
        if (!kernel_type_is_plain(port_entry(port->dtypes, combination)))
            return false;
    return true;
}

/* The first that a case can have, if any can. */
static int first_combination(const struct op_description *description)
{
    const struct port *port =
        array_begin(LENGTH(description->inputs) ? description->inputs : description->outputs);

    for (int i = 0; port && i < (int)LENGTH(port->dtypes); i++)
        if (are_plain(description->inputs, i) && are_plain(description->outputs, i))
            return i;
    return 0;
}

struct variants *variants_open(const struct toolchain *toolchain,
                               const struct build_request *request,
                               struct op_description *description, GError **err)
{
    struct variants *variants = g_new0(struct variants, 1);
    g_autoptr(GArray) first = NULL;
    g_auto(Target) target;

    g_mutex_init(&variants->lock);
    variants->toolchain = toolchain;
    variants->description = *description;
    *description = (struct op_description){0};
    record_copy(&recipe_type, &variants->recipe, request->recipe);
    variants->request = *request;
    variants->request.recipe = &variants->recipe;
    variants->request.root = NULL;
    variants->request.fallback_root = intern(request->fallback_root);

    open_target(&target, toolchain, request);
    if (step_key(array_begin(target.units), err))
        variants->sources = held_sources_read(array_begin(target.units), err);
    variants->source_key = AT(target.units, struct unit, 0)->key;
    APPEND(&first, &(struct variant){.combination = first_combination(&variants->description)});
    if (variants->sources && build_all(variants, first, build_first, err))
        return variants;
    variants_free(variants);
    return NULL;
}

void variants_free(struct variants *variants)
{
    if (!variants)
        return;
    g_mutex_clear(&variants->lock);
    record_clear(&recipe_type, &variants->recipe);
    record_clear(&op_description_type, &variants->description);
    held_sources_free(variants->sources);
    g_clear_pointer(&variants->built, g_array_unref);
    g_free(variants);
}

const char *variants_digest(const struct variants *variants)
{
    return artifact_key_of(variants->source_key, held_sources_digest(variants->sources));
}

bool variants_build(struct variants *variants, const GArray *wanted, GError **err)
{
    return build_all(variants, wanted, build_later, err);
}

/* A library that has left the cache is forgotten, and so built again when it is needed. Looking
 * them up also keeps a long run's libraries from being trimmed. */
GArray *variants_built(struct variants *variants)
{
    if (!variants)
        return NULL;

    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&variants->lock);
    for (guint i = LENGTH(variants->built); i-- > 0;) {
        const struct variant *variant = AT(variants->built, struct variant, i);

        if (variant->library && !cache_find(variant->cache_key))
            g_array_remove_index(variants->built, i);
    }
    return g_array_copy(variants->built);
}
