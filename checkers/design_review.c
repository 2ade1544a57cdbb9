/* What design.md says, and the list of its disagreements with the code, which design/ finds. */
#include "checkers/design/comparison.h"

#include "checkers/facts/ascendc.h"

static const struct field location_fields[] = {
    FIELD(struct location, file, STRING, NULL),
    FIELD(struct location, line, INT, NULL),
};
const struct record_type place_type = RECORD_TYPE(struct location, location_fields);

static const struct field disagreement_fields[] = {
    FIELD(struct disagreement, topic, STRING, NULL),
    FIELD(struct disagreement, design, RECORD, &place_type),
    FIELD(struct disagreement, code, RECORD, &place_type),
    FIELD(struct disagreement, message, TEXT, NULL),
};
const struct record_type disagreement_type = RECORD_TYPE(struct disagreement, disagreement_fields);

static void add_note(GArray **notes, struct text note)
{
    APPEND(notes, &note);
}

static struct text describe_plan(const struct design_notes *design)
{
    g_autoptr(GArray) rows = NULL;

    EACH (const struct planned_buffer, row, design->buffers) {
        const char *slots = row->slots > 1 ? internf("%d x ", row->slots) : "";
        strings_add(&rows,
                    row->size ? internf("%s (%s%s)", row->name, slots, row->size) : row->name);
    }
    return SAY("design.plan", WITH("buffers", "%s", strings_join(rows, ", ")));
}

GArray *design_review(const struct subject *subject)
{
    const struct design_notes *design = subject->design;
    GArray *notes = NULL;

    if (!design)
        return NULL;
    if (name_is_in(design->operator_type, "elementwise row cube"))
        add_note(&notes, text_lookup(internf("design.type.%s", design->operator_type)));
    if (design->core_tiling)
        add_note(&notes, SAY("design.core_tiling", WITH("words", "%s", design->core_tiling)));
    if (design->ub_tiling)
        add_note(&notes, SAY("design.ub_tiling", WITH("words", "%s", design->ub_tiling)));
    if (LENGTH(design->buffers))
        add_note(&notes, describe_plan(design));
    return notes;
}

void disagree(struct design_comparison *comparison, const char *topic, int line,
              const struct syntax *code, struct text fact)
{
    struct disagreement found = {.topic = intern(topic),
                                 .design = {comparison->design->file, line},
                                 .code = syntax_location(code)};

    found.message = SAY("design.disagreement", WITH_TEXT("fact", fact),
                        WITH("design", "%s:%d", found.design.file, line),
                        WITH("code", "%s:%d", found.code.file, found.code.line));
    APPEND(&comparison->found, &found);
}

static int compare_lines(const void *left, const void *right)
{
    return ((const struct disagreement *)left)->design.line -
           ((const struct disagreement *)right)->design.line;
}

GArray *design_disagreements(const struct subject *subject)
{
    struct design_comparison comparison = {subject->source, subject->design, subject->chip, NULL};

    if (!subject->design)
        return NULL;
    compare_buffers(&comparison);
    compare_claims(&comparison);
    if (comparison.found)
        g_array_sort(comparison.found, compare_lines);
    return comparison.found;
}
