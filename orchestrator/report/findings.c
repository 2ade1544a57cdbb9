/* A review's findings, as parts of a report. */
#include "checkers/design_review.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>
#include <string.h>

static bool has_rule(const GArray *findings, const char *rule)
{
    EACH (const struct finding, finding, findings)
        if (finding->rule == rule)
            return true;
    return false;
}

/* Lines move from round to round, so a finding is followed by its rule. */
static struct text say_state(const struct run *run, const struct finding *finding)
{
    const struct round *kept = NULL, *reverted = NULL;
    bool remains = has_rule(run->review.findings, finding->rule);

    EACH (const struct round, round, run->rounds)
        if (round->proposal.rule == finding->rule && round->decision != DECISION_OPEN)
            *(round->decision == DECISION_KEPT ? &kept : &reverted) = round;
    if (kept)
        return SAY(remains ? "state.eased" : "state.fixed", WITH("round", "%d", kept->number));
    if (!remains)
        return text_lookup("state.gone");
    if (reverted)
        return SAY("state.reverted", WITH("round", "%d", reverted->number));
    return text_lookup(has_rule(run->first_review.findings, finding->rule) ? "state.open"
                                                                           : "state.new");
}

struct text say_gain(const struct finding *finding)
{
    return isnan(finding->expected_speedup) ? text_lookup("word.unknown")
                                            : text_plain(say_ratio(finding->expected_speedup));
}

/* The first review's findings, then those that only the result has. */
static GArray *list_findings(const struct review *review, const struct run *run)
{
    GArray *findings = NULL;

    EACH (const struct finding, finding, review->findings)
        APPEND(&findings, finding);
    EACH (const struct finding, finding, run->review.findings)
        if (!has_rule(review->findings, finding->rule))
            APPEND(&findings, finding);
    return findings;
}

/* Numbered, and without the indentation that its lines share. */
static void add_excerpt(struct document *document, const struct finding *finding)
{
    if (!finding->excerpt || !*finding->excerpt)
        return;
    g_auto(GStrv) lines = g_strsplit(finding->excerpt, "\n", -1);
    g_autoptr(GString) code = g_string_new("");
    int number = finding->at.line;
    int width = (int)strlen(internf("%d", number + (int)g_strv_length(lines) - 1));
    size_t shared = SIZE_MAX;

    for (char **line = lines; *line; line++)
        if (**line)
            shared = MIN(shared, strspn(*line, " "));
    for (char **line = lines; *line; line++)
        g_string_append_printf(code, "%*d | %s\n", width, number++, **line ? *line + shared : "");
    add_item_code(document, "text", code->str);
}

/* The rule, the place, the code, the fact and the advice. */
static void start_item(struct document *document, const struct finding *finding)
{
    add_numbered(document,
                 SAY(finding->at.file ? "findings.item" : "findings.item_nowhere",
                     WITH("rule", "%s", finding->rule), WITH_TEXT("title", finding->title),
                     WITH("where", "%s", say_location(finding->at))));
    add_excerpt(document, finding);
    add_item_paragraph(document, finding->message);
    add_item_paragraph(document, finding->advice);
}

struct text say_finding_gain(const struct finding *finding)
{
    if (isnan(finding->expected_speedup))
        return text_lookup("findings.gain_unknown");
    return SAY("findings.gain", WITH_TEXT("gain", say_gain(finding)),
               WITH_TEXT("basis", say_named("basis", basis_names[finding->basis])));
}

struct text say_page(const char *rule, const char *page)
{
    return SAY(page ? "findings.page" : "findings.no_page", WITH("rule", "%s", say_argument(rule)),
               WITH("page", "%s", page ? page : ""));
}

static struct text say_fix(const struct finding *finding, const char *op,
                           enum fix_standing standing)
{
    static const char *const keys[] = {[FIXES_TRIED] = "findings.fixable",
                                       [FIXES_UNTRIED] = "findings.fix_untried",
                                       [FIXES_BLOCKED] = "findings.fix_blocked"};
    const char *key = finding->is_fixable ? keys[standing] : "findings.by_hand";

    if (finding->fix_speedup > 0 && finding->expected_speedup > 1.03 * finding->fix_speedup)
        key = "findings.partly_fixable";
    return SAY(key, WITH("op", "%s", say_argument(op)), WITH("rule", "%s", finding->rule),
               WITH("gain", "%s", say_ratio(finding->fix_speedup)));
}

void add_finding_list(struct document *document, const GArray *findings, const char *op,
                      enum fix_standing standing)
{
    EACH (const struct finding, finding, findings) {
        start_item(document, finding);
        add_item_paragraph(document,
                           say_then(say_finding_gain(finding), say_fix(finding, op, standing)));
        if (finding->waiver && *finding->waiver)
            add_item_paragraph(document,
                               SAY("findings.waiver", WITH("reason", "%s", finding->waiver)));
        add_item_paragraph(document, say_page(finding->rule, finding->page));
    }
}

void add_findings(struct document *document, const struct review *review, const struct run *run)
{
    g_autoptr(GArray) findings = list_findings(review, run);

    if (!findings)
        add_paragraph(document, text_lookup("findings.none"));
    EACH (const struct finding, finding, findings) {
        struct text state = SAY("findings.state", WITH_TEXT("state", say_state(run, finding)));

        start_item(document, finding);
        add_item_paragraph(document, say_then(say_finding_gain(finding), state));
        add_item_paragraph(document, say_page(finding->rule, finding->page));
    }
}

void add_findings_table(struct document *document, const struct run *run)
{
    g_autoptr(GArray) findings = list_findings(&run->first_review, run);

    if (!findings) {
        add_paragraph(document, text_lookup("findings.none"));
        return;
    }
    add_table(document);
    add_text_column(document, "column.rule");
    add_text_column(document, "column.finding");
    add_text_column(document, "column.where");
    add_number_column(document, "column.expected");
    add_text_column(document, "column.state");
    EACH (const struct finding, finding, findings) {
        const char *in_folder = finding->at.file ? g_strrstr(finding->at.file, "/op_") : NULL;
        struct location at = {in_folder ? in_folder + 1 : finding->at.file, finding->at.line};

        add_cellf(document, "%s", finding->rule);
        add_cell(document, finding->title);
        add_cellf(document, "%s", say_location(at));
        add_cell(document, say_gain(finding));
        add_cell(document, say_state(run, finding));
    }
}

static void add_rule_group(struct document *document, const struct rule_base *rules,
                           const char *key, const GArray *ids)
{
    struct text list = {0};

    EACH (const char *, id, ids)
        list = say_and(list, rules ? text_join(text_plain(internf("[%s]", *id)), text_plain(" "),
                                               rule_title(rules, *id))
                                   : text_plain(*id));
    if (list.in[0])
        add_bullet(document, say_labelled(key, list));
}

static bool is_only_minor(const struct review *review, const char *rule)
{
    EACH (const struct finding, finding, review->negligible)
        if (finding->rule == rule)
            return !finding->has_gap;
    return false;
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

void add_rule_states(struct document *document, const struct rule_base *rules,
                     const struct review *review)
{
    g_autoptr(GArray) clean = NULL;
    g_autoptr(GArray) negligible = NULL;
    g_autoptr(GArray) suppressed = NULL;
    g_autoptr(GArray) unknown = NULL;

    /* A review counts all three as clean, but a reader should know which is which. */
    EACH (const char *, id, review->clean) {
        if (has_rule(review->suppressed, *id))
            strings_add(&suppressed, *id);
        else
            strings_add(has_rule(review->negligible, *id) ? &negligible : &clean, *id);
    }
    /* So too with a minor finding, of which only the gain is unknown. */
    EACH (const char *, id, review->unknown)
        strings_add(is_only_minor(review, *id) ? &negligible : &unknown, *id);
    if (negligible)
        g_array_sort(negligible, compare_ids);
    add_rule_group(document, rules, "rules.clean", clean);
    add_rule_group(document, rules, "rules.negligible", negligible);
    add_rule_group(document, rules, "rules.suppressed", suppressed);
    add_rule_group(document, rules, "rules.not_applicable", review->not_applicable);
    add_rule_group(document, rules, "rules.unknown", unknown);
}

void add_review_notes(struct document *document, const struct review *review, int level)
{
    if (LENGTH(review->breaches)) {
        add_heading(document, level, text_lookup("heading.guards"));
        add_paragraph(document, text_lookup("findings.breaches"));
    }
    EACH (const struct finding, breach, review->breaches)
        start_item(document, breach);
    if (LENGTH(review->disagreements) || LENGTH(review->notes))
        add_heading(document, level, text_lookup("heading.notes"));
    EACH (const struct disagreement, disagreement, review->disagreements)
        add_bullet(document, disagreement->message);
    EACH (const struct text, note, review->notes)
        add_bullet(document, *note);
}
