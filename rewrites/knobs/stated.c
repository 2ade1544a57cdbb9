#include "rewrites/knobs/stated.h"

#include "base/stated_knob.h"
#include "rewrites/knobs/by_size.h"
#include "rewrites/knobs/proposal.h"
#include "rewrites/support/offer.h"

/* Knobs that are searched together. */
struct group {
    const struct subject *subject;
    GArray *constants[IDEA_MAX_KNOBS]; /* each holds one struct constant */
};

static bool fail_unknown(const struct source_model *source, const struct stated_knob *knob,
                         GError **err)
{
    g_autoptr(GArray) constants = constants_named(source, NULL);
    g_autoptr(GArray) names = NULL;

    EACH (const struct constant, constant, constants)
        strings_add_once(&names, constant->name);
    const char *near = text_near_misses(knob->name, names);

    return fail_at(err, STATUS_BAD_INPUT, knob->at.file, knob->at.line,
                   "the operator's sources do not define the knob '%s' as a whole number above 0. "
                   "%s",
                   knob->name,
                   near ? internf("Did you mean %s?", near)
                        : "Name a constant, macro or variable whose value is a plain number");
}

static const char *say_definition(const struct constant *constant)
{
    struct location at = syntax_location(constant->places->pdata[0]);

    return internf("%" G_GINT64_FORMAT " at %s:%d", constant->value, at.file, at.line);
}

bool stated_knobs_check(const struct source_model *source, const GArray *stated, GError **err)
{
    EACH (const struct stated_knob, knob, stated) {
        g_autoptr(GArray) constants = constants_named(source, knob->name);

        if (constants->len == 0)
            return fail_unknown(source, knob, err);
        EACH (const int64_t, value, knob->values)
            if (!constant_can_hold(array_begin(constants), *value))
                return fail_at(err, STATUS_BAD_INPUT, knob->at.file, knob->at.line,
                               "the knob '%s' is %s, and its type cannot hold %" G_GINT64_FORMAT
                               ". Widen the type, or leave that value out",
                               knob->name, say_definition(array_begin(constants)), *value);
        if (constants->len > 1 && knob->values)
            return fail_at(err, STATUS_BAD_INPUT, knob->at.file, knob->at.line,
                           "the knob '%s' is %s, and %s. Give the one to tune a name of its own",
                           knob->name, say_definition(AT(constants, struct constant, 0)),
                           say_definition(AT(constants, struct constant, 1)));
    }
    return true;
}

static void group_free(void *data)
{
    struct group *group = data;

    for (size_t i = 0; i < IDEA_MAX_KNOBS; i++)
        g_clear_pointer(&group->constants[i], g_array_unref);
    g_free(group);
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct group *group = idea->data;
    g_autoptr(Edits) edits = edits_new(group->subject->source);

    *plan = (struct plan){.hypothesis = text_lookup("knobs.why.stated"),
                          .risk = text_lookup("knobs.risk.tile")};
    for (size_t i = 0; i < idea->knob_count; i++) {
        const struct constant *constant = array_begin(group->constants[i]);

        if (values[i] == constant->value)
            continue;
        if (!plan->title.in[0])
            plan->title = constant_say_title(constant, values[i]);
        plan->change = constant_say_change(plan->change, constant, values[i]);
        constant_rewrite(edits, constant, values[i]);
    }
    return edits_finish(edits, changes);
}

static bool render_rule(const struct idea *idea, struct size_rule rule, GArray **changes,
                        struct plan *plan)
{
    const struct group *group = idea->data;

    return constant_render_rule(group->subject, array_begin(group->constants[0]), rule, changes,
                                plan);
}

/* Its first value is the present one, so that the search starts with one change at a time. */
static void add_knob(GArray **groups, const struct subject *subject, const struct stated_knob *knob)
{
    g_autoptr(GArray) constants = constants_named(subject->source, knob->name);

    if (constants->len != 1 || !knob->values)
        return;
    const struct constant *constant = array_begin(constants);
    g_autoptr(GArray) values = g_array_copy(knob->values);
    struct idea *idea = *groups ? AT(*groups, struct idea, (*groups)->len - 1) : NULL;

    if (!idea || idea->knob_count == IDEA_MAX_KNOBS)
        idea = APPEND(groups, (&(struct idea){.id = "stated",
                                              .is_stated = true,
                                              .render = render,
                                              .data = g_new0(struct group, 1),
                                              .free_data = group_free}));
    struct group *group = idea->data;

    group->subject = subject;
    group->constants[idea->knob_count] = g_array_ref(constants);
    g_array_prepend_val(values, constant->value);
    idea_add_knob(idea, knob->name, array_begin(values), values->len);
    idea->knobs[idea->knob_count - 1].present = constant->value;
    idea->id = internf("%s:%s", idea->id, knob->name);
    idea->render_rule = idea->knob_count == 1 && constant_takes_rule(constant) ? render_rule : NULL;
}

/* The id of a knob's idea is "knob:<name>[:<name>][#<value>]". */
static bool moves_any(const struct idea *idea, const GArray *stated)
{
    g_auto(GStrv) parts = g_strsplit_set(idea->id, ":#", -1);

    EACH (const struct stated_knob, knob, stated)
        if (g_str_equal(parts[0], "knob") &&
            g_strv_contains((const char *const *)parts + 1, knob->name))
            return true;
    return false;
}

void stated_knobs_offer(GArray *ideas, const struct subject *subject, const GArray *stated)
{
    g_autoptr(GArray) groups = NULL;

    for (guint i = LENGTH(ideas); i-- > 0;)
        if (moves_any(AT(ideas, struct idea, i), stated)) {
            idea_clear(AT(ideas, struct idea, i));
            g_array_remove_index(ideas, i);
        }
    EACH (const struct stated_knob, knob, stated)
        add_knob(&groups, subject, knob);
    if (groups)
        g_array_prepend_vals(ideas, groups->data, groups->len);
}
