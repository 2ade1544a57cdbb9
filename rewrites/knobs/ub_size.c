/* Asks the platform for the size of UB, where the host divides up a smaller number. */
#include "rewrites/knobs/ub_size.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/fixed_numbers.h"
#include "rewrites/knobs/by_size.h"
#include "rewrites/knobs/tiling.h"
#include "rewrites/support/footprint.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <string.h>

enum { SMALLEST_BUDGET_BYTES = 16 << 10 };
/* Tiles that grow by less gain nothing. */
#define LEAST_GROWTH 1.2

struct query {
    const struct subject *subject;
    GArray *constants;
    const struct constant *literal; /* one of those */
    const struct evidence *slowest;
};

static void query_free(void *data)
{
    struct query *query = data;

    g_array_unref(query->constants);
    g_free(query);
}

static bool takes_several_turns(const struct evidence *evidence, const struct subject *subject)
{
    (void)subject;
    EACH (const struct site_stats, site, evidence->sites)
        if ((site->kind == SITE_COPY_IN || site->kind == SITE_COPY_OUT) &&
            site->calls > evidence->cores_busy)
            return true;
    return false;
}

/* "platform->", with the lines that declare it unless the function has asked it something by then.
 */
static const char *platform_at(struct patch *patch, const struct syntax *place, const char **lines)
{
    const char *context = host_context(place);

    EACH_NODE (node, place->parent) {
        const struct symbol *known = node->receiver ? node->receiver->symbol : NULL;

        if (known && node->kind == SYNTAX_CALL && g_str_has_prefix(node->name, "GetCoreNum") &&
            node->order < place->order && known->declaration->parent->parent == place->parent)
            return internf("%s%s", known->name, strstr(syntax_text(node->left), "->") ? "->" : ".");
    }
    const char *name =
        edit_fresh_name(patch_edits(patch), style_variable(place->file, "ascendc platform"));

    edit_include(patch_edits(patch), place->file, "\"tiling/platform/platform_ascendc.h\"");
    *lines =
        context
            ? internf("auto %s = platform_ascendc::PlatformAscendC(%s->GetPlatformInfo());\n", name,
                      context)
            : internf("auto %s = platform_ascendc::PlatformAscendCManager::GetInstance();\n", name);
    return internf("%s%s", name, context ? "." : "->");
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct query *query = idea->data;
    const struct syntax *place = constant_first_reader(query->literal);
    struct location at = syntax_location(query->literal->places->pdata[0]);
    struct blank old = WITH("old", "%s", text_bytes((double)query->literal->value));
    g_autoptr(Patch) patch = patch_new(query->subject->source);
    const char *lines = "";
    const char *platform = platform_at(patch, place, &lines);
    const char *size =
        edit_fresh_name(patch_edits(patch), style_variable(place->file, "platform ub size"));
    const char *reserve = patch_add_constant(patch, place, "ub reserve bytes", values[0],
                                             "What the tiles leave free of UB.");

    lines =
        internf("%suint64_t %s = 0;\n%sGetCoreMemSize(platform_ascendc::CoreMemType::UB, %s);\n",
                lines, size, platform, size);
    constant_make_variable(patch, query->literal, "usable ub size", lines,
                           internf("%s - %s", size, reserve));
    *plan = (struct plan){
        .title = text_lookup("knobs.query.title"),
        .hypothesis = SAY("knobs.query.why", old,
                          WITH("used", "%s", text_bytes((double)query->slowest->ub_peak_bytes)),
                          WITH("ub", "%s", text_bytes((double)query->subject->chip->ub_bytes))),
        .change = SAY("knobs.query.change", old, WITH("at", "%s:%d", at.file, at.line),
                      WITH("reserve", "%s", text_bytes((double)values[0]))),
        .risk = text_lookup("knobs.risk.tile"),
    };
    return patch_finish(patch, changes);
}

static bool is_ub_size(const struct constant *constant, const GArray *budgets)
{
    const struct syntax *reader = constant_first_reader(constant);
    bool is_divided_up = false;

    EACH (const struct fixed_number, budget, budgets)
        is_divided_up |= !budget->is_cap && budget->value == constant->value;
    return is_divided_up && constant->value >= SMALLEST_BUDGET_BYTES && host_input_size(reader) &&
           (!constant->name || name_has(constant->name, "ub") ||
            name_has(constant->name, "budget"));
}

/* All buffers are taken to grow with the budget, which errs towards too much. */
static void add_reserves(struct idea *idea, const struct query *query)
{
    const struct subject *subject = query->subject;
    int64_t whole = subject->chip->ub_bytes, peak = 0;
    int64_t reserves[] = {8 << 10, 32 << 10, whole / 2};

    for (size_t i = 0; i < subject->evidence_count; i++)
        peak = MAX(peak, subject->evidence[i].ub_peak_bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(reserves); i++) {
        double growth = (double)(whole - reserves[i]) / (double)query->literal->value;

        if (growth < LEAST_GROWTH || (double)MAX(peak, query->literal->value) * growth >
                                         (double)footprint_limit(subject->source, subject->chip))
            reserves[i] = 0;
    }
    idea_add_knob(idea, "reserve", reserves, G_N_ELEMENTS(reserves));
}

void ub_size_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    const struct evidence *slowest = hopeful_case(subject, takes_several_turns);
    g_autoptr(GArray) budgets = slowest ? fixed_ub_budgets(subject->source) : NULL;
    struct tiling tiling;

    (void)review;
    if (!budgets)
        return;
    tiling_find(&tiling, subject);
    g_autoptr(GArray) constants = tiling.asks_ub_size ? NULL : tiling_constants(&tiling);

    tiling_clear(&tiling);
    EACH (const struct constant, constant, constants) {
        if (!is_ub_size(constant, budgets) || !constant_can_hold(constant, subject->chip->ub_bytes))
            continue;
        struct query query = {subject, g_array_ref(constants), constant, slowest};
        struct idea idea = {.id = "ub-size",
                            .rule = "1.5",
                            .render = render,
                            .data = g_memdup2(&query, sizeof query),
                            .free_data = query_free};

        add_reserves(&idea, &query);
        idea_offer(ideas, &idea);
        return;
    }
}
