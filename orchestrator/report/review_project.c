/* The end of a review of several operators: a line for each. */
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/review.h"
#include "orchestrator/report/sections.h"

struct review_row review_row_of(const struct review_report *report)
{
    const struct review *review = report->review;
    struct review_row row = {.op = report->op,
                             .operand = report->operand,
                             .unknown = LENGTH(review->unknown),
                             .how = report->evidence ? "simulated" : "static",
                             .findings = LENGTH(review->findings),
                             .guards = LENGTH(review->breaches),
                             .negligible = LENGTH(review->negligible),
                             .suppressed = LENGTH(review->suppressed)};

    if (review_is_near_limit(report))
        row.how = "near_limit";
    if (row.findings > 0) {
        const struct finding *first = array_begin(review->findings);

        row.first = SAY("findings.item_nowhere", WITH("rule", "%s", first->rule),
                        WITH_TEXT("title", first->title));
        row.gain = say_gain(first);
    }
    return row;
}

/* Operators that share a name are told apart by their paths. */
static const char *name_in(const GArray *rows, const struct review_row *row)
{
    EACH (const struct review_row, other, rows)
        if (other != row && other->op == row->op)
            return row->operand;
    return row->op;
}

static void add_row(struct document *document, const GArray *rows, const struct review_row *row)
{
    bool failed = row->failure.in[0];

    add_cellf(document, "%s", name_in(rows, row));
    add_cell(document, say_named("project.how", row->how));
    add_cellf(document, "%s", failed ? "-" : internf("%u", row->findings));
    add_cellf(document, "%s", failed ? "-" : internf("%u", row->guards));
    add_cellf(document, "%s", failed ? "-" : internf("%u", row->unknown));
    add_cell(document, row->findings ? row->first : text_plain("-"));
    add_cell(document, row->findings ? row->gain : text_plain("-"));
}

void report_review_rows(struct document *document, const GArray *rows, bool shows_all)
{
    struct review_row all = {0};
    guint reviewed = 0;

    EACH (const struct review_row, row, rows) {
        reviewed += !row->failure.in[0];
        all.findings += row->findings;
        all.negligible += row->negligible;
        all.suppressed += row->suppressed;
    }
    add_heading(document, 1,
                SAY("project.title", WITH("reviewed", "%u", reviewed),
                    WITH("count", "%u", LENGTH(rows)), WITH("findings", "%u", all.findings)));
    add_table(document);
    add_text_column(document, "project.column.op");
    add_text_column(document, "project.column.how");
    add_number_column(document, "project.column.count");
    add_number_column(document, "project.column.guards");
    add_number_column(document, "project.column.unknown");
    add_text_column(document, "project.column.first");
    add_number_column(document, "project.column.gain");
    EACH (const struct review_row, row, rows)
        add_row(document, rows, row);
    EACH (const struct review_row, row, rows)
        if (row->failure.in[0])
            add_bullet(document, SAY("project.failure", WITH("op", "%s", row->op),
                                     WITH_TEXT("why", row->failure)));
    if (!shows_all)
        add_paragraph(document, say_hidden(all.negligible, all.suppressed));
    if (all.findings > 0)
        add_pages_note(document);
}
