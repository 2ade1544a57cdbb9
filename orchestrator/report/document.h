/* The one report model. Reports are built once, in every language, and rendered for the terminal
 * or as Markdown. All words are plain text, except that `backticks` mark code. */
#pragma once

#include "base/array.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdio.h>

enum block_kind {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_ITEM,
    BLOCK_TABLE,
    BLOCK_CODE,
    BLOCK_IMAGE
};

struct column {
    struct text title;
    bool is_number; /* aligned right */
};

struct block {
    enum block_kind kind;
    int number; /* a heading's level; an item's number, or 0 for a bullet */
    int indent; /* in columns, of a paragraph or code that belongs to the item before it */
    struct text text;
    const char *syntax; /* of code */
    const char *path;   /* of an image */
    GArray *columns;    /* struct column */
    GArray *cells;      /* struct text, row after row */
};

struct document {
    GArray *blocks; /* struct block */
};
void document_clear(struct document *document);
typedef struct document Document; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

/* A paragraph or an item with no text is left out. */
void add_heading(struct document *document, int level, struct text text);
void add_paragraph(struct document *document, struct text text);
void add_bullet(struct document *document, struct text text);
/* Numbered on from the item before it. */
void add_numbered(struct document *document, struct text text);
void add_code(struct document *document, const char *syntax, const char *code);
/* A further paragraph, or code, of the last numbered item. */
void add_item_paragraph(struct document *document, struct text text);
void add_item_code(struct document *document, const char *syntax, const char *code);
/* `path` is from the document's own folder. A terminal leaves it out. */
void add_image(struct document *document, struct text description, const char *path);

/* Starts a table. Its columns, and then its cells, are added one by one. */
void add_table(struct document *document);
void add_text_column(struct document *document, const char *key);
void add_number_column(struct document *document, const char *key);
void add_cell(struct document *document, struct text text);
void add_cellf(struct document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

char *document_to_markdown(const struct document *document, enum language language);
void document_print(const struct document *document, enum language language, FILE *stream);
