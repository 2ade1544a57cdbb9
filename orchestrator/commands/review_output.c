/* Gives reviews to the terminal as they come, or gathers them as JSON or SARIF. */
#include "base/files.h"
#include "checkers/design_review.h"
#include "orchestrator/commands/review.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/layout.h"

/* One project's paths start at its root. Those of several start where optim did, if that is above
 * them; so do SARIF's, since code scanning looks for them from the top of the checkout. */
static const char *choose_base(const struct options *options, const GArray *roots)
{
    const char *start = layout_real_path(command_path(options, "."));
    const char *base = roots ? *AT(roots, const char *, 0) : start;

    EACH (const char *, root, roots)
        while (!path_below(base, *root) && path_parent(base) != base)
            base = path_parent(base);
    return (options->sarif || LENGTH(roots) > 1) && path_below(start, base) ? start : base;
}

void review_output_open(struct review_output *output, const struct options *options,
                        enum language language, const GArray *roots, cJSON *json)
{
    *output = (struct review_output){.options = options,
                                     .language = language,
                                     .base = choose_base(options, roots),
                                     .json = json};
    if (!options->operand)
        output->operators = cJSON_AddArrayToObject(json, "operators");
    if (options->sarif)
        sarif_open(&output->sarif, language);
}

static const char *from_base(const struct review_output *output, const char *path)
{
    const char *below = path_below(output->base, path);

    return below ? below : path;
}

static void rebase(const struct review_output *output, const char *root, struct location *at)
{
    if (at->file && root && root != output->base)
        at->file = from_base(output, path_join(root, at->file));
}

void review_output_rebase(const struct review_output *output, const char *root,
                          struct review *review)
{
    GArray *lists[] = {review->findings, review->negligible, review->suppressed, review->breaches};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (struct finding, finding, lists[i]) {
            rebase(output, root, &finding->at);
            EACH (struct location, place, finding->also)
                rebase(output, root, place);
        }
    EACH (struct disagreement, disagreement, review->disagreements) {
        rebase(output, root, &disagreement->design);
        rebase(output, root, &disagreement->code);
    }
}

static void print(struct review_output *output, const struct document *document)
{
    progress_stop();
    if (output->has_printed)
        putchar('\n');
    output->has_printed = true;
    command_print(document, output->language);
    (void)fflush(stdout);
}

/* Among many operators, one with nothing to tell has only its line in the table. */
static bool has_news(const struct review_report *report)
{
    const struct review *review = report->review;

    return LENGTH(review->findings) || LENGTH(review->breaches) || LENGTH(review->disagreements) ||
           LENGTH(review->notes) || report->why_static.in[0] || report->failure.in[0] ||
           report->measured ||
           (report->shows_all && (LENGTH(review->negligible) || LENGTH(review->suppressed)));
}

static cJSON *start_entry(const struct review_output *output, const char *folder)
{
    cJSON *entry = output->operators ? json_append(output->operators) : output->json;

    json_add_string(entry, "folder", from_base(output, folder));
    return entry;
}

void review_output_add(struct review_output *output, const char *root, const struct recipe *recipe,
                       struct review_report *report)
{
    const struct options *options = output->options;
    struct review_row row = review_row_of(report);
    g_auto(Document) document = {0};

    if (LENGTH(recipe->kernel.sources))
        report->home = (struct location){*AT(recipe->kernel.sources, const char *, 0), 1};
    rebase(output, root, &report->home);
    APPEND(&output->rows, &row);
    output->says_no |= row.findings > 0 || (report->shows_all && row.negligible > 0);
    if (options->json) {
        json_add_review(start_entry(output, path_join(root, recipe->folder)), report,
                        output->language);
    } else if (options->sarif) {
        sarif_add_review(&output->sarif, report);
    } else if (options->operand || has_news(report)) {
        report_review(&document, report, !options->operand);
        print(output, &document);
    }
}

void review_output_add_failure(struct review_output *output, const char *op, const char *root,
                               const GError *error)
{
    struct location at = error_location(error);
    g_autoptr(GError) moved = NULL;
    cJSON *entry = json_append(output->operators);

    rebase(output, root, &at);
    error_set(&moved, error_status(error), at, "%s", error->message);
    struct review_row row = {op, op, "failed", .failure = say_at(at, text_plain(error->message))};

    APPEND(&output->rows, &row);
    output->says_no = true;
    json_add_string(entry, "op", op);
    json_add_error(entry, moved);
    if (output->options->sarif)
        sarif_add_failure(&output->sarif, op, row.failure);
}

void review_output_finish(struct review_output *output, enum status *status)
{
    const struct options *options = output->options;
    g_auto(Document) document = {0};

    if (options->strict && output->says_no)
        *status = STATUS_REJECTED;
    if (options->sarif) {
        g_autofree char *text = json_format(output->sarif.log);

        progress_stop();
        fputs(text, stdout);
    } else if (!options->operand && options->json) {
        json_sum_up_reviews(output->json);
    } else if (!options->operand) {
        report_review_rows(&document, output->rows, options->all);
        print(output, &document);
    }
}

void review_output_clear(struct review_output *output)
{
    sarif_clear(&output->sarif);
    g_clear_pointer(&output->rows, g_array_unref);
}
