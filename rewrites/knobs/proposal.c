/* Writes a move into the source, and says what it is for. */
#include "rewrites/knobs/proposal.h"

#include "checkers/source/edit.h"
#include "rewrites/knobs/by_size.h"

enum { TITLE_NAME_LENGTH = 28 };

struct proposal {
    const struct subject *subject;
    GArray *constants;
    GArray *options;
};

static const struct {
    const char *hypothesis, *rule, *second_rule;
} benefits[] = {
    [BENEFIT_FEWER_COPIES] = {"knobs.why.fewer_copies", .rule = "2.1", .second_rule = "1.5"},
    [BENEFIT_OVERLAP] = {"knobs.why.overlap", .rule = "1.5"},
    [BENEFIT_MORE_CORES] = {"knobs.why.more_cores", .rule = "1.1"},
    [BENEFIT_FEWER_CORES] = {"knobs.why.fewer_cores", .rule = "1.6"},
    [BENEFIT_UNKNOWN] = {"knobs.why.unknown", .rule = "1.5"},
    [BENEFIT_UNSEEN] = {"knobs.why.unseen", .rule = "1.5"},
};

static void proposal_free(void *data)
{
    struct proposal *proposal = data;

    g_array_unref(proposal->options);
    g_array_unref(proposal->constants);
    g_free(proposal);
}

/* A bare literal goes by the variable that it helps to set, or else by its function. */
static const char *name_of(const struct constant *constant)
{
    const struct syntax *place = constant->places->pdata[0];
    const struct syntax *variable = syntax_enclosing(place, SYNTAX_VARIABLE);
    const struct syntax *function = syntax_enclosing(place, SYNTAX_FUNCTION);
    const char *name = constant->name ? constant->name : variable ? variable->name : NULL;
    g_autofree char *valid = g_utf8_make_valid(name ? name : function ? function->name : "?", -1);

    return name ? intern(valid) : internf("%s()", valid);
}

static const char *places_of(const struct constant *constant)
{
    g_autoptr(GArray) places = NULL;

    for (guint i = 0; i < constant->places->len; i++) {
        struct location at = syntax_location(constant->places->pdata[i]);

        strings_add_once(&places, internf("%s:%d", at.file, at.line));
    }
    return strings_join(places, ", ");
}

static struct text hypothesis_of(const struct subject *subject, const struct promise *promise)
{
    const struct evidence *evidence = promise->evidence;
    int64_t calls = 0;
    int64_t bytes = 0;

    if (!evidence)
        return text_lookup(benefits[promise->benefit].hypothesis);
    EACH (struct site_stats, site, evidence->sites) {
        if (site->kind == SITE_COPY_IN || site->kind == SITE_COPY_OUT) {
            calls += site->calls;
            bytes += site->bytes;
        }
    }
    return SAY(benefits[promise->benefit].hypothesis,
               WITH("copies", "%" G_GINT64_FORMAT, calls / MAX(evidence->cores_busy, 1)),
               WITH("bytes", "%s", text_bytes((double)bytes / (double)MAX(calls, 1))),
               WITH("used", "%s", text_bytes((double)evidence->ub_peak_bytes)),
               WITH("ub", "%s", text_bytes((double)subject->chip->ub_bytes)),
               WITH("busy", "%d", evidence->cores_busy),
               WITH("cores", "%d", subject->chip->vector_cores));
}

static struct text say_about(const char *key, const struct constant *constant, int64_t value,
                             glong name_length)
{
    g_autofree char *name = g_utf8_substring(
        name_of(constant), 0, MIN(name_length, g_utf8_strlen(name_of(constant), -1)));

    return SAY(internf("%s.%s", key, constant->name ? "named" : "bare"), WITH("name", "%s", name),
               WITH("old", "%" G_GINT64_FORMAT, constant->value),
               WITH("new", "%" G_GINT64_FORMAT, value), WITH("places", "%s", places_of(constant)));
}

struct text constant_say_change(struct text before, const struct constant *constant, int64_t value)
{
    return text_join(before, text_lookup("knobs.change.separator"),
                     say_about("knobs.change", constant, value, G_MAXLONG));
}

struct text constant_say_title(const struct constant *constant, int64_t value)
{
    return say_about("knobs.title", constant, value, TITLE_NAME_LENGTH);
}

bool constant_render_rule(const struct subject *subject, const struct constant *constant,
                          struct size_rule rule, GArray **changes, struct plan *plan)
{
    g_autoptr(Patch) patch = patch_new(subject->source);

    plan->title = say_about("knobs.title_rule", constant, rule.small, TITLE_NAME_LENGTH);
    plan->hypothesis = text_lookup("knobs.why.rule");
    plan->change = SAY("knobs.change_rule", WITH("name", "%s", name_of(constant)),
                       WITH("old", "%" G_GINT64_FORMAT, constant->value),
                       WITH("small", "%" G_GINT64_FORMAT, rule.small),
                       WITH("large", "%" G_GINT64_FORMAT, rule.large),
                       WITH("threshold", "%" G_GINT64_FORMAT, rule.threshold),
                       WITH("places", "%s", places_of(constant)));
    plan->risk = text_lookup("knobs.risk.tile");
    return constant_write_rule(patch, constant, rule) && patch_finish(patch, changes);
}

static struct plan plan_of(const struct subject *subject, const struct option *option)
{
    const struct move *move = &option->move;
    struct plan plan = {
        .title = constant_say_title(move->constants[0], move->values[0]),
        .hypothesis = hypothesis_of(subject, &option->promise),
        .risk = text_lookup(option->promise.tile == 1 ? "knobs.risk.cores" : "knobs.risk.tile"),
    };

    for (size_t i = 0; i < move->count; i++)
        plan.change = constant_say_change(plan.change, move->constants[i], move->values[i]);
    return plan;
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct proposal *proposal = idea->data;

    EACH (struct option, option, proposal->options) {
        if (option->move.values[0] != values[0])
            continue;
        g_autoptr(Edits) edits = edits_new(proposal->subject->source);

        for (size_t i = 0; i < option->move.count; i++)
            constant_rewrite(edits, option->move.constants[i], option->move.values[i]);
        *plan = plan_of(proposal->subject, option);
        return edits_finish(edits, changes);
    }
    return false;
}

static bool render_rule(const struct idea *idea, struct size_rule rule, GArray **changes,
                        struct plan *plan)
{
    const struct proposal *proposal = idea->data;

    return constant_render_rule(proposal->subject,
                                AT(proposal->options, struct option, 0)->move.constants[0], rule,
                                changes, plan);
}

struct idea proposal_idea(const struct subject *subject, GArray *constants, GArray *options)
{
    const struct option *best = AT(options, struct option, 0);
    struct proposal proposal = {subject, g_array_ref(constants), options};
    struct idea idea = {.id = "knob",
                        .rule = benefits[best->promise.benefit].rule,
                        .second_rule = benefits[best->promise.benefit].second_rule,
                        .knobs = {{.name = name_of(best->move.constants[0]),
                                   .present = best->move.constants[0]->value}},
                        .knob_count = 1,
                        .render = render,
                        .data = g_memdup2(&proposal, sizeof proposal),
                        .free_data = proposal_free};

    if (best->move.count == 1 && constant_takes_rule(best->move.constants[0]))
        idea.render_rule = render_rule;
    for (size_t i = 0; i < best->move.count; i++)
        idea.id = internf("%s:%s", idea.id, name_of(best->move.constants[i]));
    EACH (struct option, option, options)
        APPEND(&idea.knobs[0].values, &option->move.values[0]);
    return idea;
}
