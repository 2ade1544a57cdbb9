#include "orchestrator/report/rules.h"

#include "orchestrator/report/phrases.h"

static struct text say_remarks(const struct rule *rule)
{
    struct text remarks = {0};

    if (rule->is_teams)
        remarks = text_plain(rule->file->at.file);
    if (rule->is_minor)
        remarks = say_and(remarks, text_lookup("rule.minor"));
    if (rule->is_off || rule->is_tuned)
        remarks = say_and(remarks, text_lookup(rule->is_off ? "rule.off" : "rule.tuned"));
    return remarks.in[0] ? remarks : text_plain("");
}

static void add_rule_table(struct document *document, const struct rule_base *rules,
                           enum stage stage)
{
    bool has_remarks = false;

    EACH (const struct rule, rule, rules->rules)
        has_remarks = has_remarks || (rule->stage == stage && *say_remarks(rule).in[0]);
    add_table(document);
    add_text_column(document, "column.id");
    add_text_column(document, stage == STAGE_GUARDS ? "column.refuses" : "column.finds");
    if (stage != STAGE_GUARDS)
        add_text_column(document, "column.fix");
    if (has_remarks)
        add_text_column(document, "column.remarks");
    EACH (const struct rule, rule, rules->rules) {
        if (rule->stage != stage)
            continue;
        add_cellf(document, "%s", rule->id);
        add_cell(document, rule->title);
        if (stage != STAGE_GUARDS)
            add_cell(document, rule->fix == FIX_UNSTATED ? text_plain("-")
                                                         : say_named("fix", fix_names[rule->fix]));
        if (has_remarks)
            add_cell(document, say_remarks(rule));
    }
}

void report_rule_list(struct document *document, const struct rule_base *rules, enum stage stage)
{
    add_heading(document, 1, say_named("stage", stage_names[stage]));
    add_rule_table(document, rules, stage);
}

static void add_thresholds(struct document *document, const struct rule *rule)
{
    add_table(document);
    add_text_column(document, "column.threshold");
    add_number_column(document, "column.value");
    add_text_column(document, "column.remarks");
    EACH (const struct threshold, threshold, rule->thresholds) {
        struct text remarks = text_plain(rule_threshold_comment(rule, threshold));

        if (threshold->value != threshold->shipped)
            remarks = text_join(SAY("rule.shipped", WITH("value", "%.10g", threshold->shipped)),
                                text_plain(" "), remarks);
        add_cellf(document, "`%s`", threshold->name);
        add_cellf(document, "%.10g", threshold->value);
        add_cell(document, remarks);
    }
}

static const char *code_of(const struct example *example)
{
    const char *host = example->code.host;
    const char *kernel = example->code.kernel;

    if (example->paths)
        return strings_join(example->paths, "\n");
    if (*host && *kernel)
        return internf("// op_host\n%s%s// op_kernel\n%s", host,
                       g_str_has_suffix(host, "\n") ? "" : "\n", kernel);
    return *host ? host : kernel;
}

struct text say_example(const struct example *example)
{
    g_autofree char *code = g_strstrip(g_strdup(code_of(example)));

    return example->why.in[0] ? example->why : text_plain(internf("`%s`", code));
}

static void add_examples(struct document *document, const struct examples *examples,
                         bool must_match, bool shows_all_code)
{
    bool shows_code = must_match || shows_all_code;

    EACH (const struct example, example, examples->list) {
        if (example->must_match != must_match)
            continue;
        struct text words = say_example(example);
        const struct node *own = example->own;

        add_bullet(document, node_get(own, "run") || node_get(own, "fault")
                                 ? SAY("rule.with_run", WITH_TEXT("why", words))
                                 : words);
        if (shows_code && example->why.in[0] && *code_of(example) && !node_get(own, "fault")) {
            add_code(document, example->paths ? "" : "cpp", code_of(example));
            shows_code = shows_all_code;
        }
    }
}

static void add_standing(struct document *document, const struct rule *rule)
{
    if (rule->stage != STAGE_GUARDS) {
        struct text rank = SAY(rule->is_minor ? "rule.priority_minor" : "rule.priority",
                               WITH("priority", "%d", rule->priority));

        add_paragraph(document, rule->fix == FIX_UNSTATED
                                    ? rank
                                    : say_then(say_named("fix_means", fix_names[rule->fix]), rank));
    }
    if (rule->is_off)
        add_paragraph(document, SAY("team.off", WITH("rules", "%s", rule->id)));
    if (rule->is_teams)
        add_paragraph(document, SAY("rule.file", WITH("file", "%s", rule->file->at.file)));
    if (rule->pattern) {
        const struct node *match = node_get(node_get(rule->file, "pattern"), "match");
        struct text lead = say_named("rule.pattern", target_names[rule->target]);

        add_paragraph(document,
                      rule->only_in_loops ? say_then(text_lookup("rule.in_loop"), lead) : lead);
        add_code(document, "", match->scalar);
    }
    if (rule->thresholds)
        add_thresholds(document, rule);
}

bool report_rule(struct document *document, const struct rule *rule, int level, bool shows_all_code,
                 GError **err)
{
    const char *kind = rule->stage == STAGE_GUARDS ? "guard" : "rule";
    g_auto(Examples) examples = {0};

    if (!examples_load(&examples, rule, err))
        return false;
    add_heading(document, level, text_join(text_plain(rule->id), text_plain(" "), rule->title));
    add_paragraph(document, rule->why);
    add_paragraph(document, say_labelled("rule.advice", rule->advice));
    add_standing(document, rule);
    if (rule->not_when)
        add_heading(document, level + 1, say_named(kind, "not_when"));
    EACH (const struct text, exception, rule->not_when)
        add_bullet(document, *exception);
    for (int must_match = 1; examples.list && must_match >= 0; must_match--) {
        add_heading(document, level + 1, say_named(kind, must_match ? "match" : "no_match"));
        add_examples(document, &examples, must_match, shows_all_code);
    }
    if (rule->sources)
        add_heading(document, level + 1, text_lookup("rule.sources"));
    EACH (const char *, source, rule->sources)
        add_bullet(document, text_plain(*source));
    return true;
}

bool report_rule_page(struct document *document, const struct rule_base *rules, enum stage stage,
                      GError **err)
{
    add_heading(document, 1, say_named("stage", stage_names[stage]));
    add_paragraph(document, SAY("rule.generated", WITH("stage", "%s", stage_names[stage])));
    add_rule_table(document, rules, stage);
    EACH (const struct rule, rule, rules->rules)
        if (rule->stage == stage && !report_rule(document, rule, 2, false, err))
            return false;
    return true;
}
