#include "orchestrator/report/self_test.h"

#include "card/self_test/self_test.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"

static const char *const verdicts[] = {
    [CASE_PASS] = "pass", [CASE_FAIL] = "fail", [CASE_SKIP] = "not_run"};

static struct text say_claim(const char *id)
{
    return say_named("selftest.claim", id);
}

static void announce(const char *id)
{
    progress_step(SAY("selftest.checking", WITH_TEXT("claim", say_claim(id))));
}

static void add_assumption(struct document *document, cJSON *entry,
                           const struct assumption *assumption, enum language language)
{
    add_cell(document, say_named("word", verdicts[assumption->status]));
    add_cell(document, say_claim(assumption->id));
    add_cell(document, assumption->seen);
    json_add_string(entry, "id", assumption->id);
    json_add_string(entry, "status", verdicts[assumption->status]);
    json_add_string(entry, "assumption", say_claim(assumption->id).in[language]);
    json_add_string(entry, "seen", assumption->seen.in[language]);
}

bool report_self_test(struct card *card, cJSON *json, struct document *document,
                      enum status *status, GError **err)
{
    g_autoptr(GArray) assumptions = NULL;
    int counts[G_N_ELEMENTS(verdicts)] = {0};

    if (!self_test_run(card, announce, &assumptions, err))
        return false;
    cJSON *entries = cJSON_AddArrayToObject(json, "self_test");

    add_heading(document, 1,
                SAY("selftest.title", WITH_TEXT("card", card_facts_title(&card->facts))));
    add_table(document);
    add_text_column(document, "column.status");
    add_text_column(document, "selftest.assumption");
    add_text_column(document, "selftest.seen");
    EACH (const struct assumption, assumption, assumptions) {
        add_assumption(document, json_append(entries), assumption, card->language);
        counts[assumption->status]++;
    }
    add_paragraph(document, SAY("selftest.summary", WITH("passed", "%d", counts[CASE_PASS]),
                                WITH("failed", "%d", counts[CASE_FAIL]),
                                WITH("skipped", "%d", counts[CASE_SKIP])));
    if (counts[CASE_FAIL])
        *status = STATUS_REJECTED;
    return true;
}
