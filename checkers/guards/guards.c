/* Judging a change: the breaches after it, less those before it.
 *
 * Each old breach excuses at most one new one, so a second cannot hide behind the first. */
#include "checkers/guards/guards.h"

#include "checkers/guards/checks.h"

#include <string.h>

/* How two breaches of one kind may be paired. The surest pairs are made first, so that what is
 * left over is the line that the change really added. */
enum likeness { SAME_LINE, SAME_ANCHOR, RENAMED, LIKENESS_COUNT };

static bool has_word(const struct source_model *model, const char *word)
{
    for (size_t i = 0; word && i < source_file_count(model); i++) {
        const struct source_file *file = source_file_at(model, i);
        for (size_t t = 0; t < file->token_count; t++)
            if (file->tokens[t].kind == TOKEN_WORD && strcmp(file->tokens[t].text, word) == 0)
                return true;
    }
    return false;
}

static char *line_tokens(const struct source_model *model, struct location at)
{
    GString *line = g_string_new(NULL);

    for (size_t i = 0; i < source_file_count(model); i++) {
        const struct source_file *file = source_file_at(model, i);
        for (size_t t = 0; file->path == at.file && t < file->token_count; t++)
            if (file->tokens[t].line == at.line && file->tokens[t].kind != TOKEN_END)
                g_string_append(line, file->tokens[t].text);
    }
    return g_string_free(line, FALSE);
}

static bool share_anchor(const struct identity *old, const struct identity *new)
{
    bool has_anchor = false;

    for (size_t i = 0; i < G_N_ELEMENTS(old->anchors); i++) {
        if (!old->anchors[i] || !new->anchors[i])
            continue;
        if (strcmp(old->anchors[i], new->anchors[i]) == 0)
            return true;
        has_anchor = true;
    }
    return !has_anchor;
}

/* A name that both versions use was not renamed to another that both use. */
static bool may_be_renamed(const struct guard_input *input, const struct identity *old,
                           const struct identity *new)
{
    for (size_t i = 0; i < G_N_ELEMENTS(old->anchors); i++)
        if (old->anchors[i] && new->anchors[i] &&
            (!has_word(input->after->source, old->anchors[i]) ||
             !has_word(input->before->source, new->anchors[i])))
            return true;
    return false;
}

static bool excuses(const struct guard_input *input, const struct sighting *old,
                    const struct sighting *new, enum likeness likeness)
{
    if (g_strcmp0(old->identity.kind, new->identity.kind) != 0 ||
        new->identity.severity > old->identity.severity)
        return false;
    if (likeness == RENAMED)
        return may_be_renamed(input, &old->identity, &new->identity);
    if (!share_anchor(&old->identity, &new->identity))
        return false;
    if (likeness == SAME_ANCHOR)
        return true;
    g_autofree char *old_line = line_tokens(input->before->source, old->at);
    g_autofree char *new_line = line_tokens(input->after->source, new->at);
    return strcmp(old_line, new_line) == 0;
}

/* Removes from `old` one breach that excuses `new`, if it has one. */
static bool take_excuse(const struct guard_input *input, GArray *old, const struct sighting *new,
                        enum likeness likeness)
{
    for (guint i = 0; i < LENGTH(old); i++) {
        if (excuses(input, AT(old, struct sighting, i), new, likeness)) {
            g_array_remove_index(old, i);
            return true;
        }
    }
    return false;
}

static void drop_old_breaches(const struct guard_input *input, GArray *old, GArray *new)
{
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        for (guint i = 0; i < LENGTH(new);) {
            if (take_excuse(input, old, AT(new, struct sighting, i), likeness))
                g_array_remove_index(new, i);
            else
                i++;
        }
    }
}

static void judge(GArray **breaches, const struct rule *guard, const struct guard_input *input)
{
    /* What only a run shows cannot be called new unless the baseline has run too. */
    struct subject changed = *input->after;
    if (!input->before->evidence_count)
        changed.evidence_count = 0;

    g_auto(Check) before = {.rule = guard, .subject = input->before, .is_gate = true};
    g_auto(Check) after = {.rule = guard,
                           .subject = &changed,
                           .is_gate = true,
                           .before = input->before,
                           .changed_paths = input->changed_paths,
                           .folder = input->folder};

    guard->check->run(&before);
    guard->check->run(&after);
    drop_old_breaches(input, before.sightings, after.sightings);
    /* A guard that could not look must not wave the change through. */
    if (after.trouble.in[LANGUAGE_EN])
        check_report(&after, (struct location){0}, NAN, after.trouble);
    if (LENGTH(after.sightings)) {
        struct finding finding = check_fold(&after);
        APPEND(breaches, &finding);
    }
}

GArray *guards_judge(const struct rule_base *rules, const struct guard_input *input)
{
    GArray *breaches = NULL;

    EACH (const struct rule, rule, rules->rules)
        if (rule->stage == STAGE_GUARDS &&
            !(input->awaits_build && rule->check == &unread_code_check))
            judge(&breaches, rule, input);
    return breaches;
}
