/* The tokens of preprocessed C++. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* A word, a literal or one other character. It is empty at the end of the text, and a copy of it
 * is a bookmark. {text, text, {NULL, 1}} stands before the first. */
struct token {
    const char *start;
    const char *end;
    struct location at;
};

struct token token_first(const char *text);
void token_advance(struct token *token);
bool token_is(const struct token *token, const char *text);
/* The end of the text is any of them, so that every loop ends there. */
bool token_is_any(const struct token *token, const char *characters);
bool token_is_word(const struct token *token);
const char *token_text(const struct token *token); /* interned */

void token_skip(struct token *token, int count);
/* Reads an integer, `true` or `false`, in any number of parentheses, and moves past it. */
bool token_read_number(struct token *token, uint64_t *number);
/* What stands between the parentheses after `name`, on one line. Interned. */
const char *token_argument_text(struct token name);
