/* Regular expressions of rule files. */
#include "checkers/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <string.h>

/* Steps and KiB from one starting point, where sound patterns need a few hundred steps. PCRE2
 * counts afresh at each, so the whole search has a budget too, and a limit to what it may yield. */
enum { MATCH_LIMIT = 200000, HEAP_LIMIT_KIB = 16384, MOST_MATCHES = 2000 };
enum { BASE_STEPS = 2000000, STEPS_PER_BYTE = 100, BYTES_PER_STEP = 16 };

struct pattern {
    pcre2_code *code;
};

struct budget {
    int64_t steps;
    size_t position;
};

/* The pattern as it was meant, or NULL: YAML ends a block with a line end, and reads "\b" as a
 * backspace. */
static char *read_source(const struct node *node, GError **err)
{
    const char *source = "";

    if (!node_string(node, &source, err))
        return NULL;
    size_t length = strlen(source);

    while (length && source[length - 1] == '\n')
        length--;
    if (!length)
        (void)fail_node(err, node, "'%s' is empty. Write a pattern, in single quotes", node->key);
    else if (strchr(source, '\b'))
        (void)fail_node(err, node,
                        "in double quotes, \\b is a backspace. Put the pattern in single quotes");
    else
        return g_strndup(source, length);
    return NULL;
}

struct pattern *pattern_compile(const struct node *node, GError **err)
{
    g_autofree char *source = read_source(node, err);
    int problem = 0;
    PCRE2_SIZE offset = 0;

    if (!source)
        return NULL;
    /* Bytes, not UTF-8: sources come in GBK too. */
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                                     PCRE2_NEVER_UTF | PCRE2_AUTO_CALLOUT, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(problem, reason, sizeof reason);
        error_set(err, STATUS_BAD_INPUT, node->at,
                  "bad pattern at its character %zu: %s. To match a sign such as ( or [ itself, "
                  "put a backslash before it",
                  offset, (const char *)reason);
        return NULL;
    }
    return g_memdup2(&(struct pattern){code}, sizeof(struct pattern));
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    g_free(pattern);
}

/* Called before each item of the pattern. One item may run over much text, which costs too. */
static int spend(pcre2_callout_block *step, void *data)
{
    struct budget *budget = data;
    int64_t moved = (int64_t)step->current_position - (int64_t)budget->position;

    budget->position = step->current_position;
    budget->steps -= 1 + MAX(moved, 0) / BYTES_PER_STEP;
    return budget->steps < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

bool pattern_find(const struct pattern *pattern, const char *text, size_t size, GArray **matches)
{
    pcre2_match_data *data = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(data);
    struct budget budget = {.steps = BASE_STEPS + STEPS_PER_BYTE * (int64_t)size};
    int result = 0;

    pcre2_set_match_limit(limits, MATCH_LIMIT);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);
    pcre2_set_callout(limits, spend, &budget);
    for (size_t from = 0; from <= size; from = MAX(span[1], from + 1)) {
        result = LENGTH(*matches) > MOST_MATCHES
                     ? PCRE2_ERROR_MATCHLIMIT
                     : pcre2_match(pattern->code, (PCRE2_SPTR)text, size, from, PCRE2_NOTEMPTY,
                                   data, limits);
        if (result < 0)
            break;
        struct pattern_match match = {span[0], span[1] - span[0]};
        APPEND(matches, &match);
    }
    pcre2_match_context_free(limits);
    pcre2_match_data_free(data);
    return result >= 0 || result == PCRE2_ERROR_NOMATCH;
}
