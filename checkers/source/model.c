/* Loading a model, and its indexes. */
#include "base/files.h"
#include "base/other_chips.h"
#include "checkers/source/build.h"

static GHashTable *index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static struct source_model *model_new(void)
{
    struct source_model *model = g_new0(struct source_model, 1);

    model->blocks = g_ptr_array_new_with_free_func(g_free);
    model->words = g_string_chunk_new(4096);
    model->files = g_ptr_array_new();
    for (size_t kind = 0; kind < SYNTAX_KIND_COUNT; kind++)
        model->nodes[kind] = g_ptr_array_new();
    model->symbols = g_ptr_array_new();
    model->unread_words = g_ptr_array_new();
    model->symbols_by_name = index_new();
    model->calls_by_name = index_new();
    model->live_calls_by_name = index_new();
    return model;
}

void source_model_free(struct source_model *model)
{
    if (!model)
        return;
    for (guint i = 0; i < model->symbols->len; i++) {
        struct symbol_inside *symbol = model->symbols->pdata[i];

        g_clear_pointer(&symbol->symbol.definitions, g_array_unref);
        g_clear_pointer(&symbol->uses, g_ptr_array_unref);
    }
    g_clear_pointer(&model->launches, g_array_unref);
    g_clear_pointer(&model->gaps, g_array_unref);
    for (guint i = 0; i < model->files->len; i++) {
        g_clear_pointer(&file_inside(model->files->pdata[i])->skipped, g_array_unref);
        g_clear_pointer(&file_inside(model->files->pdata[i])->guesses, g_array_unref);
    }
    g_hash_table_unref(model->live_calls_by_name);
    g_hash_table_unref(model->calls_by_name);
    g_hash_table_unref(model->symbols_by_name);
    g_ptr_array_unref(model->symbols);
    g_ptr_array_unref(model->unread_words);
    g_clear_pointer(&model->unread_targets, g_array_unref);
    for (size_t kind = 0; kind < SYNTAX_KIND_COUNT; kind++)
        g_ptr_array_unref(model->nodes[kind]);
    g_ptr_array_unref(model->files);
    g_string_chunk_free(model->words);
    g_ptr_array_unref(model->blocks);
    g_free(model);
}

/* A path that is there already only gains the sides. */
static void add_file(struct source_model *model, struct source_text text, size_t size)
{
    struct source_file *file = NULL;

    for (guint i = 0; i < model->files->len; i++)
        if (same(source_file_at(model, i)->path, text.path))
            file = model->files->pdata[i];
    if (!file) {
        file = model_allocate(model, sizeof(struct file_inside));
        file->model = model;
        file->path = intern(text.path);
        file->text = model_copy(model, text.text, size);
        file->size = size;
        file->is_kernel = text.is_kernel;
        lex_file(model, file);
        g_ptr_array_add(model->files, file);
    }
    file->is_host |= text.is_host;
    file->is_kernel |= text.is_kernel;
}

static void number_nodes(const struct syntax *node, size_t *next)
{
    inside(node)->syntax.order = (*next)++;
    for (size_t i = 0; i < node->children.count; i++)
        number_nodes(node->children.items[i], next);
    inside(node)->last_order = *next - 1;
}

static void index_nodes(struct source_model *model, const struct syntax *root)
{
    EACH_NODE (node, root) {
        g_ptr_array_add(model->nodes[node->kind], (void *)node);
        if (node->kind == SYNTAX_CALL)
            index_add(model->calls_by_name, node->name, node);
    }
}

static void index_live_calls(struct source_model *model)
{
    struct syntax_list calls = source_nodes(model, SYNTAX_CALL);

    for (size_t i = 0; i < calls.count; i++)
        index_add(model->live_calls_by_name, calls.items[i]->name, calls.items[i]);
}

static void place_file(struct file_inside *file, const struct recipe *recipe)
{
    const char *path = file->file.path;

    file->is_for_other_chip = path_is_for_other_chip(recipe->folder ? recipe->folder : ".", path);
    file->is_included = strings_contain(recipe->host.headers, path) ||
                        strings_contain(recipe->kernel.headers, path);
}

static struct source_model *analyse(struct source_model *model, const struct recipe *recipe)
{
    size_t order = 0;

    for (guint i = 0; i < model->files->len; i++)
        place_file(model->files->pdata[i], recipe);
    read_files(model, recipe->host.defines, recipe->kernel.defines);
    for (guint i = 0; i < model->files->len; i++)
        number_nodes(source_file_at(model, i)->tree, &order);
    declare_symbols(model);
    resolve_names(model);
    for (guint i = 0; i < model->files->len; i++)
        index_nodes(model, source_file_at(model, i)->tree);
    find_launches(model);
    find_definitions(model);
    find_doubts(model);
    find_live_code(model);
    index_live_calls(model);
    find_gaps(model);
    if (recipe->kernel.sources)
        find_missing_code(model);
    return model;
}

static bool load_files(struct source_model *model, const char *root, const GArray *paths,
                       bool is_kernel, GError **err)
{
    EACH (const char *, path, paths) {
        g_autoptr(GBytes) content = file_read(path_join(root, *path), err);

        if (!content)
            return false;
        add_file(
            model,
            (struct source_text){*path, g_bytes_get_data(content, NULL), !is_kernel, is_kernel},
            g_bytes_get_size(content));
    }
    return true;
}

struct source_model *source_model_load(const char *root, const struct recipe *recipe, GError **err)
{
    g_autoptr(SourceModel) model = model_new();

    if (!load_files(model, root, recipe->host.sources, false, err) ||
        !load_files(model, root, recipe->host.headers, false, err) ||
        !load_files(model, root, recipe->kernel.sources, true, err) ||
        !load_files(model, root, recipe->kernel.headers, true, err))
        return NULL;
    return analyse(g_steal_pointer(&model), recipe);
}

struct source_model *source_model_parse(const struct source_text *texts, size_t count)
{
    struct source_model *model = model_new();

    for (size_t i = 0; i < count; i++)
        add_file(model, texts[i], strlen(texts[i].text));
    return analyse(model, &(struct recipe){0});
}

size_t source_file_count(const struct source_model *model)
{
    return model->files->len;
}

const struct source_file *source_file_at(const struct source_model *model, size_t index)
{
    return model->files->pdata[index];
}

struct syntax_list source_nodes(const struct source_model *model, enum syntax_kind kind)
{
    return list_of(model->nodes[kind]);
}

struct syntax_list source_calls(const struct source_model *model, const char *name)
{
    return list_of(g_hash_table_lookup(model->live_calls_by_name, name));
}

const struct syntax *source_call_at(const struct source_model *model, struct location at,
                                    const char *name)
{
    /* What has run is live, whatever the model thinks. */
    struct syntax_list calls =
        list_of(name ? g_hash_table_lookup(model->calls_by_name, name) : NULL);

    for (size_t i = 0; i < calls.count; i++) {
        const struct syntax *call = calls.items[i];

        if (same(call->file->path, at.file) && call->line <= at.line && at.line <= call->last_line)
            return call;
    }
    return NULL;
}

const GArray *source_launches(const struct source_model *model)
{
    return model->launches;
}
