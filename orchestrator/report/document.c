#include "orchestrator/report/document.h"

#include "base/redact.h"

#include <string.h>

void document_clear(struct document *document)
{
    EACH (struct block, block, document->blocks) {
        g_clear_pointer(&block->columns, g_array_unref);
        g_clear_pointer(&block->cells, g_array_unref);
    }
    g_clear_pointer(&document->blocks, g_array_unref);
}

/* As words come in, so that tables are laid out from what is shown. */
static struct text redacted(struct text text)
{
    for (int i = 0; i < LANGUAGE_COUNT; i++) {
        g_autofree char *shown = redact_text(text.in[i]);

        text.in[i] = intern(shown);
    }
    return text;
}

static void add_block(struct document *document, struct block block)
{
    if ((block.kind == BLOCK_PARAGRAPH || block.kind == BLOCK_ITEM) && !block.text.in[0])
        return;
    block.text = redacted(block.text);
    APPEND(&document->blocks, &block);
}

static struct block *last_block(const struct document *document)
{
    return document->blocks ? AT(document->blocks, struct block, document->blocks->len - 1) : NULL;
}

void add_heading(struct document *document, int level, struct text text)
{
    add_block(document, (struct block){BLOCK_HEADING, level, .text = text});
}

void add_paragraph(struct document *document, struct text text)
{
    add_block(document, (struct block){BLOCK_PARAGRAPH, .text = text});
}

void add_bullet(struct document *document, struct text text)
{
    add_block(document, (struct block){BLOCK_ITEM, .text = text});
}

/* Of the item that the document ends in; else 0. */
static int last_number(const struct document *document)
{
    const struct block *last = last_block(document);

    while (last && last->indent > 0)
        last--;
    return last && last->kind == BLOCK_ITEM ? last->number : 0;
}

void add_numbered(struct document *document, struct text text)
{
    add_block(document, (struct block){BLOCK_ITEM, last_number(document) + 1, .text = text});
}

static int item_indent(const struct document *document)
{
    int number = last_number(document);

    return number ? (int)strlen(internf("%d. ", number)) : 0;
}

void add_item_paragraph(struct document *document, struct text text)
{
    add_block(document,
              (struct block){BLOCK_PARAGRAPH, .indent = item_indent(document), .text = text});
}

void add_item_code(struct document *document, const char *syntax, const char *code)
{
    add_block(document, (struct block){BLOCK_CODE, .indent = item_indent(document),
                                       .text = text_plain(code), .syntax = syntax});
}

void add_code(struct document *document, const char *syntax, const char *code)
{
    add_block(document, (struct block){BLOCK_CODE, .text = text_plain(code), .syntax = syntax});
}

void add_image(struct document *document, struct text description, const char *path)
{
    add_block(document, (struct block){BLOCK_IMAGE, .text = description, .path = path});
}

void add_table(struct document *document)
{
    add_block(document, (struct block){.kind = BLOCK_TABLE});
}

void add_text_column(struct document *document, const char *key)
{
    struct column column = {text_lookup(key), false};

    APPEND(&last_block(document)->columns, &column);
}

void add_number_column(struct document *document, const char *key)
{
    struct column column = {text_lookup(key), true};

    APPEND(&last_block(document)->columns, &column);
}

void add_cell(struct document *document, struct text text)
{
    text = redacted(text);
    APPEND(&last_block(document)->cells, &text);
}

void add_cellf(struct document *document, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_cell(document, text_plain(words));
}
