#include "rewrites/vectorise/tile_class.h"

#include "base/text.h"
#include "rewrites/vectorise/tile_methods.h"

enum { SHORT_METHOD = 96 }; /* columns, which leave room for its indentation */

uint64_t parts_complete(uint64_t parts)
{
    for (uint64_t before = 0; before != parts;) {
        before = parts;
        for (int part = 0; part < PART_COUNT; part++)
            parts |= parts & PART(part) ? tile_methods[part].needs : 0;
    }
    return parts;
}

bool parts_need_room(uint64_t parts)
{
    return parts_complete(parts) &
           (PART(PART_AT) | PART(PART_STAGE) | PART(PART_MASK) | PART(PART_AIM));
}

int parts_own_tiles(uint64_t parts)
{
    return !!(parts & PART(PART_STAGE)) + !!(parts & PART(PART_MASK)) +
           2 * !!(parts & PART(PART_AIM));
}

static const char *length_of(int tiles)
{
    return tiles == 1 ? "TILE_LENGTH" : internf("%d * TILE_LENGTH", tiles);
}

static const char *tile_at(int tile)
{
    return tile ? internf("space[%s]", length_of(tile)) : "space";
}

static void append_init(GString *text, uint64_t parts, int tiles)
{
    const char *total = length_of(tiles + parts_own_tiles(parts));

    g_string_append_printf(text,
                           "@void Init($TPipe &pipe)\n{\n"
                           "\tpipe.InitBuffer(buffer, %s * sizeof(float));\n"
                           "\tspace = buffer.Get<float>();\n",
                           total);
    if (parts & (PART(PART_MASK) | PART(PART_BLOCKS)))
        g_string_append_printf(text,
                               "\t// Some calls run over a tile's unused lanes too.\n"
                               "\t$Duplicate(space, 0.0f, %s);\n",
                               total);
    if (parts & PART(PART_STAGE))
        g_string_append_printf(text, "\tstage = %s;\n", tile_at(tiles++));
    if (parts & PART(PART_MASK))
        g_string_append_printf(text, "\tmask = %s.ReinterpretCast<uint8_t>();\n", tile_at(tiles++));
    if (parts & PART(PART_AIM))
        g_string_append_printf(text,
                               "\tindices = %s.ReinterpretCast<int32_t>();\n"
                               "\toffsets = indices[TILE_LENGTH];\n"
                               "\t$CreateVecIndex(indices, 0, TILE_LENGTH);\n",
                               tile_at(tiles));
    g_string_append(text, parts & PART(PART_READY) ? "\tready = true;\n}\n\n" : "}\n\n");
}

/* The scalar loop waited for the kernel's own copies, and they for it. */
static void append_waits(GString *text, uint64_t parts)
{
    bool loads = parts & PART(PART_OWN_LOADS);
    bool stores = parts & PART(PART_OWN_STORES);

    g_string_append_printf(text,
                           "// Vector calls on the kernel's own tensors go between these two.\n"
                           "@void WaitForCopies() const\n{\n%s%s}\n\n"
                           "@void HoldBackCopies() const\n{\n%s%s}\n\n",
                           loads ? "\tSync<$HardEvent::MTE2_V>();\n" : "",
                           stores ? "\tSync<$HardEvent::MTE3_V>();\n" : "",
                           loads ? "\tSync<$HardEvent::V_MTE2>();\n" : "",
                           stores ? "\tSync<$HardEvent::V_MTE3>();\n" : "");
}

static void append_members(GString *text, uint64_t parts)
{
    if (parts_need_room(parts))
        g_string_append_printf(text,
                               "$TBuf<$TPosition::VECCALC> buffer;\n$LocalTensor<float> space%s;\n",
                               parts & PART(PART_STAGE) ? ", stage" : "");
    if (parts & PART(PART_MASK))
        g_string_append(text, "$LocalTensor<uint8_t> mask;\n");
    if (parts & PART(PART_AIM))
        g_string_append(text, "$LocalTensor<int32_t> indices, offsets;\n");
    if (parts & PART(PART_READY))
        g_string_append(text, "bool ready = false;\n");
}

static void append_indented(GString *text, GString *section)
{
    g_auto(GStrv) lines = g_strsplit(g_strchomp(section->str), "\n", 0);

    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "%s%s\n", **line ? "\t" : "", *line);
}

static void fill_in(GString *text, const struct tile_names *names, bool has_ranges)
{
    g_auto(GStrv) pieces = g_strsplit(text->str, "`", 0);
    const char *const words[][2] = {
        {"@", "__aicore__ inline "},
        {"TILE_LENGTH", "\001"},
        {"TILE_COLS", "\002"},
        {"TILE ", "const $LocalTensor<float> &"},
        {"TENSOR ", "const $LocalTensor<T> &"},
        {"GLOBAL ", "const $GlobalTensor<T> &"},
        {"LANES", names->lanes_type},
        {"\001", names->length},
        {"\002", names->columns},
        {"$", names->library},
    };

    g_string_truncate(text, 0);
    for (int i = 0; pieces[i]; i++)
        if (i % 3 == 0 || (i % 3 == 1) == has_ranges)
            g_string_append(text, pieces[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_string_replace(text, words[i][0], words[i][1], 0);
}

static gboolean join_if_short(const GMatchInfo *match, GString *text, void *data)
{
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *line = internf("%s { %s }", parts[1], parts[2]);

    (void)data;
    g_string_append(text, strlen(line) <= SHORT_METHOD ? line : parts[0]);
    return false;
}

/* A short method with one statement takes one line. */
static char *with_short_methods_joined(const char *text)
{
    g_autoptr(GRegex) method =
        g_regex_new("(__aicore__.*)\n\t\\{\n\t\t(.*;)\n\t\\}", REGEX_BYTES, 0, NULL);

    return g_regex_replace_eval(method, text, -1, 0, 0, join_if_short, NULL, NULL);
}

char *tile_class_text(const struct tile_names *names, uint64_t parts, int tiles)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) open = g_string_new(NULL);
    g_autoptr(GString) hidden = g_string_new(NULL);

    if (parts_need_room(parts))
        append_init(open, parts, tiles);
    for (int part = 0; part < PART_COUNT; part++)
        if (parts & PART(part) && tile_methods[part].text)
            g_string_append_printf(part < PART_SYNC ? open : hidden, "%s\n\n",
                                   tile_methods[part].text);
    if (parts & PART(PART_WAIT))
        append_waits(open, parts);
    append_members(hidden, parts);
    if (parts & PART(PART_WITHIN))
        g_string_append(text, "// The lanes of a tile from the first up to the end.\n"
                              "struct LANES {\n\tint32_t first;\n\tint32_t end;\n};\n\n");
    g_string_append_printf(text,
                           "// Tiles in UB for the kernel's vector calls, and the moves to and "
                           "from them.\nclass %s {\npublic:\n",
                           names->type);
    append_indented(text, open);
    if (hidden->len) {
        g_string_append(text, "\nprivate:\n");
        append_indented(text, hidden);
    }
    g_string_append(text, "};\n");
    fill_in(text, names, parts & PART(PART_RANGED_LOADS));
    return with_short_methods_joined(text->str);
}
