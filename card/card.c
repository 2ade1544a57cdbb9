#include "card/card.h"

/* The driver makes this device wherever there is a card, and installs that program. */
bool card_is_offered(const struct npu_settings *settings)
{
    g_autofree char *program = g_find_program_in_path("npu-smi");

    return settings->is_configured || program ||
           g_file_test("/dev/davinci_manager", G_FILE_TEST_EXISTS);
}

void card_close(struct card *card)
{
    if (!card)
        return;
    link_close(card->link);
    route_close(card->route);
    record_clear(&card_facts_type, &card->facts);
    g_free(card);
}

/* "unknown" is the report's word in every language, so that scripts can look for it. */
static void add_field(GString *report, const struct card *card, const char *key, const char *value)
{
    g_autofree char *text = g_strdup(value && *value ? value : "unknown");

    g_string_append_printf(report, "\n\n%s:\n%s", text_lookup(key).in[card->language],
                           g_strchomp(text));
}

bool card_fail(const struct card *card, struct attempt_note note, const char *cause, GError **err)
{
    const struct card_facts *facts = &card->facts;
    const char *cann = facts->cann_version || !card->cann_search
                           ? facts->cann_version
                           : internf("unknown (%s)", card->cann_search);
    g_autoptr(GString) report = g_string_new(text_lookup("stopped.title").in[card->language]);

    add_field(report, card, "stopped.environment", card_facts_title(facts).in[card->language]);
    add_field(report, card, "stopped.torch", facts->torch_version);
    add_field(report, card, "stopped.torch_npu", facts->torch_npu_version);
    add_field(report, card, "stopped.cann", cann);
    add_field(report, card, "stopped.demo", note.demo);
    add_field(report, card, "stopped.shapes", note.shapes);
    add_field(report, card, "stopped.cause", cause);
    return fail(err, STATUS_ENVIRONMENT, "%s", report->str);
}
