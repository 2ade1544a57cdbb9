/* Precision and faults, as parts of a report. */
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

static struct text say_cases(const struct precision *precision, const char *reference_file)
{
    struct precision_counts counts = precision_count(precision);
    g_autofree char *name = reference_file ? g_path_get_basename(reference_file) : NULL;
    struct text oracle = name ? text_plain(name) : text_lookup("precision.no_reference");

    if (name && counts.by_reference < counts.run)
        oracle = SAY("precision.mixed", WITH("file", "%s", name),
                     WITH("count", "%d", counts.run - counts.by_reference));
    return SAY(counts.failed ? "precision.failed" : "precision.passed",
               WITH("count", "%d", counts.run), WITH("failed", "%d", counts.failed),
               WITH_TEXT("oracle", oracle));
}

/* In a measured run: where those cases ran. */
static struct text say_examiners(const struct precision *precision)
{
    if (!precision->card_calls)
        return precision->screened_cases ? text_lookup("precision.in_simulator") : (struct text){0};
    return say_then(SAY("precision.on_card", WITH("calls", "%d", precision->card_calls)),
                    precision->screened_cases
                        ? SAY("precision.screened", WITH("count", "%d", precision->screened_cases))
                        : (struct text){0});
}

static struct text say_ignored(const struct precision *precision)
{
    if (!precision->ignored_outputs)
        return (struct text){0};
    return SAY("precision.ignored",
               WITH("outputs", "%s", strings_join(precision->ignored_outputs, ", ")));
}

struct text say_other_checks(const struct precision *precision)
{
    const struct own_tests *tests = &precision->tests;
    struct text text = say_then(say_ignored(precision), say_examiners(precision));

    if (tests->source)
        text = say_then(text, SAY("precision.own_tests", WITH("source", "%s", tests->source),
                                  WITH("passed", "%d", own_tests_count(tests, CASE_PASS)),
                                  WITH("failed", "%d", own_tests_count(tests, CASE_FAIL)),
                                  WITH("skipped", "%d", own_tests_count(tests, CASE_SKIP))));
    if (precision->unscreened.in[0])
        text = say_then(text, SAY("precision.unscreened", WITH_TEXT("why", precision->unscreened)));
    return text;
}

struct text say_precision(const struct precision *precision, const char *reference_file)
{
    return say_then(precision->rows ? say_cases(precision, reference_file)
                                    : text_lookup("precision.none"),
                    say_other_checks(precision));
}

struct text say_one_chip(const struct precision *precision, int other_cores)
{
    int count = precision_count(precision).one_chip_only;

    if (count == 0)
        return (struct text){0};
    return SAY(precision->card_calls ? "opening.flaky" : "opening.one_chip",
               WITH("count", "%d", count), WITH("other", "%d", other_cores));
}

static void add_own_tests(struct document *document, const struct own_tests *tests)
{
    enum { MOST = 5 };
    int shown = 0;

    EACH (const struct own_test, test, tests->tests)
        if (test->status != CASE_PASS && shown++ < MOST)
            add_bullet(document,
                       SAY("precision.own_test", WITH("name", "%s", test->name),
                           WITH_TEXT("status", say_named("word", case_status_names[test->status])),
                           WITH("message", "%s", test->message ? test->message : "")));
    if (shown > MOST)
        add_bullet(document, SAY("precision.more", WITH("count", "%d", shown - MOST)));
}

void add_shrunk_note(struct document *document, const char *shapes)
{
    if (shapes)
        add_paragraph(document, SAY("cases.shrunk", WITH("shapes", "%s", shapes)));
}

static const struct precision_row *first_uncounted(const struct precision *precision, bool refused)
{
    EACH (const struct precision_row, row, precision->rows)
        if (!row->counted && (refused ? row->verdict == VERDICT_REFUSED : row_is_failed_aside(row)))
            return row;
    return NULL;
}

static void add_count(struct document *document, const char *key, int count,
                      const struct precision_row *example)
{
    if (count > 0)
        add_bullet(document,
                   SAY(key, WITH("count", "%d", count),
                       WITH("example", "%s",
                            example ? internf("%s %s: %s", example->shapes, example->dtypes,
                                              example->message ? example->message : "")
                                    : "")));
}

void add_precision_notes(struct document *document, const struct precision *precision)
{
    struct precision_counts counts = precision_count(precision);

    add_count(document, "precision.imprecise", counts.imprecise, NULL);
    add_count(document, "precision.wrong_aside", counts.uncounted_wrong,
              first_uncounted(precision, false));
    add_count(document, "precision.repaired", counts.repaired, NULL);
    add_count(document, "precision.refused", counts.refused, first_uncounted(precision, true));
    add_count(document, "precision.left_out",
              counts.left_out - counts.uncounted_wrong - counts.repaired, NULL);
    add_own_tests(document, &precision->tests);
    if (precision->unchecked_dtypes)
        add_bullet(document,
                   SAY("precision.unchecked",
                       WITH("dtypes", "%s", strings_join(precision->unchecked_dtypes, ", "))));
}

void add_failures(struct document *document, const struct precision *precision, int most)
{
    g_autoptr(GArray) shown = NULL;
    int hidden = 0;

    for (guint i = 0; i < LENGTH(precision->rows); i++) {
        const struct precision_row *row = AT(precision->rows, struct precision_row, i);
        const char *message = row->message ? row->message : "";

        if (!row->counted || row->passed)
            continue;
        if ((int)LENGTH(shown) >= most ||
            (most < G_MAXINT && strings_contain(shown, intern(message)))) {
            hidden++;
            continue;
        }
        strings_add(&shown, message);
        add_bullet(document,
                   SAY("precision.failure", WITH("case", "%u", i),
                       WITH("shapes", "%s %s", row->shapes, row->dtypes),
                       WITH_TEXT("values", say_named("fill", fill_names[row->fill])),
                       WITH_TEXT("verdict", say_named("verdict", verdict_names[row->verdict])),
                       WITH("message", "%s", message)));
    }
    if (hidden)
        add_bullet(document, SAY("precision.more", WITH("count", "%d", hidden)));
}

void add_faults(struct document *document, const GArray *faults)
{
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_WARNING; severity--)
        EACH (const struct fault, fault, faults)
            if ((int)fault->severity == severity)
                add_bullet(
                    document,
                    say_at(fault->at,
                           text_plain(internf("%s: %s [%s%s]", severity_names[severity],
                                              fault->message, fault_kind_names[fault->kind],
                                              fault->guard ? internf(", %s", fault->guard) : ""))));
}

void add_checks_not_run(struct document *document, const GArray *ids)
{
    EACH (const char *, id, ids)
        add_bullet(document, say_labelled("label.not_tested", say_named("not_run", *id)));
}
