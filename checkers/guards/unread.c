/* The guard on code that the other guards cannot see into. A review names such code in its notes,
 * so only a change is judged. */
#include "checkers/guards/checks.h"

#include "checkers/source/model.h"

/* The reader lists no more gaps than this. */
enum { LISTED_GAPS = 64 };

/* Its tokens, whatever their layout: an edit inside unread code is as unseen as new code. */
static const char *spelling_of(const struct syntax *node)
{
    const struct source_file *file = node->file;
    g_autoptr(GString) spelling = g_string_new(NULL);

    for (size_t i = 0; i < file->token_count && file->tokens[i].start < node->end; i++)
        if (file->tokens[i].start >= node->start)
            g_string_append_printf(spelling, "%s ", file->tokens[i].text);
    return intern(spelling->str);
}

static void note(struct check *check, struct location at, const char *kind, struct text why)
{
    check_breach(check, at, (struct identity){.kind = kind},
                 MESSAGE(check, "unread", WITH_TEXT("why", why)));
}

static struct text say_not_understood(const struct syntax *node)
{
    return SAY("reading.syntax", WITH("code", "%s", syntax_summary(node)));
}

/* A gap stands for all the code of its line that was not understood. False if there is none. */
static bool note_statements(struct check *check, const struct source_gap *gap)
{
    struct syntax_list unknowns = source_nodes(check->subject->source, SYNTAX_UNKNOWN);
    guint known = LENGTH(check->sightings);

    for (size_t i = 0; i < unknowns.count; i++)
        if (is_same_place(syntax_location(unknowns.items[i]), gap->at))
            note(check, gap->at, spelling_of(unknowns.items[i]), gap->why);
    return LENGTH(check->sightings) > known;
}

/* One cause counts once in a file: a second use of a class that is absent hides nothing more. */
static void note_cause(struct check *check, const struct source_gap *gap)
{
    const char *kind = intern(gap->why.in[LANGUAGE_EN]);

    EACH (const struct sighting, known, check->sightings)
        if (known->identity.kind == kind && known->at.file == gap->at.file)
            return;
    note(check, gap->at, kind, gap->why);
}

static void note_unlisted(struct check *check, const GArray *gaps)
{
    struct syntax_list unknowns = source_nodes(check->subject->source, SYNTAX_UNKNOWN);

    for (size_t i = 0; i < unknowns.count; i++) {
        const struct syntax *node = unknowns.items[i];
        bool is_listed = false;

        EACH (const struct source_gap, gap, gaps)
            is_listed = is_listed || is_same_place(syntax_location(node), gap->at);
        if (!is_listed)
            note(check, syntax_location(node), spelling_of(node), say_not_understood(node));
    }
}

static enum verdict run(struct check *check)
{
    const GArray *gaps = check->is_gate ? source_gaps(check->subject->source) : NULL;

    EACH (const struct source_gap, gap, gaps)
        if (!note_statements(check, gap))
            note_cause(check, gap);
    if (LENGTH(gaps) >= LISTED_GAPS)
        note_unlisted(check, gaps);
    return VERDICT_CLEAN;
}

const struct check_type unread_code_check = {"unread_code", run, .messages = "unread"};
