/* The catalogue and the code that uses it agree, and folders depend on each other one way. */
#include "base/yaml_file.h"
#include "tests/support/playground.h"

#include <string.h>

/* The distinct first groups of the matches, sorted. */
static GArray *matches(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GArray *found = NULL;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);

        strings_add_once(&found, group);
    }
    strings_sort(found);
    return found;
}

static const char *blanks_of(const char *words)
{
    g_autoptr(GArray) names = matches("\\{(\\w+)\\}", words);

    return strings_join(names, " ");
}

static const char *code_of(const char *folder)
{
    g_autoptr(GArray) files = folder_walk(path_join(SOURCE_DIR, folder));
    g_autoptr(GString) code = g_string_new("");

    EACH (const char *, file, files)
        if (g_str_has_suffix(*file, ".c") || g_str_has_suffix(*file, ".h"))
            g_string_append(code, file_text(internf("%s/%s/%s", SOURCE_DIR, folder, *file)));
    assert_true(code->len > 0);
    return intern(code->str);
}

static void every_key_has_both_languages_and_every_key_used_is_there(void **state)
{
    g_autoptr(GArray) files = folder_list(SOURCE_DIR "/messages");
    g_autoptr(GArray) keys = NULL;
    g_autoptr(GArray) families = NULL;

    (void)state;
    EACH (const char *, file, files) {
        g_autoptr(Node) root =
            yaml_file_load(path_join(SOURCE_DIR "/messages", *file), *file, NULL);

        EACH (const struct node, entry, root->children) {
            struct text text = text_lookup(entry->key);

            if (strings_contain(keys, entry->key))
                fail_msg("%s is in two files", entry->key);
            assert_string_equal(blanks_of(text.in[LANGUAGE_EN]), blanks_of(text.in[LANGUAGE_ZH]));
            strings_add(&keys, entry->key);
            strings_add_once(&families, internf("%.*s", (int)strcspn(entry->key, "."), entry->key));
        }
    }
    const char *pattern =
        internf("(?<!include )\"((?:%s)\\.[a-z0-9_.]{2,})\"", strings_join(families, "|"));
    g_autoptr(GArray) used =
        matches(pattern, internf("%s%s%s%s", code_of("orchestrator"), code_of("card"),
                                 code_of("rewrites"), code_of("checkers")));

    assert_true(LENGTH(used) > 100);
    /* Code may also name the stem of several keys, and add their last part itself. */
    EACH (const char *, key, used)
        if (!strings_contain(keys, *key) && !strstr(strings_join(keys, " "), internf(" %s.", *key)))
            fail_msg("%s is not in the catalogue", *key);
}

static void folders_use_only_those_below_them(void **state)
{
    static const char *const layers[][2] = {
        {"base", "base"},
        {"workspace", "base workspace"},
        {"card", "base workspace card"},
        {"simulator", "base simulator"},
        {"checkers", "base checkers"},
        {"rewrites", "base checkers rewrites"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        g_autoptr(GArray) used = matches(
            "^#include \"(base|workspace|card|simulator|checkers|rewrites|orchestrator|tests)/",
            code_of(layers[i][0]));

        EACH (const char *, folder, used)
            if (!strstr(layers[i][1], *folder))
                fail_msg("%s/ uses %s/", layers[i][0], *folder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_has_both_languages_and_every_key_used_is_there),
        cmocka_unit_test(folders_use_only_those_below_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
