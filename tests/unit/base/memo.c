/* Remembered results come back exactly, or not at all. */
#include "base/memo.h"
#include "base/cache.h"
#include "base/files.h"
#include "base/tensor.h"
#include "tests/support/playground.h"

#include <math.h>

static const char *note_path(const char *key)
{
    return path_join(path_join(g_getenv("OPTIM_CACHE_DIR"), "notes-1"), key);
}

static struct value example(const char *folder)
{
    struct value value = {.name = intern("not UTF-8: \xff"), .kind = VALUE_TENSOR_LIST};
    struct tensor tensor = {OPTIM_BFLOAT16, .path = path_join(folder, "x")};

    APPEND(&tensor.shape, &(int64_t){INT64_MIN + 1});
    APPEND(&value.tensors, &tensor);
    APPEND(&value.reals, &(double){-0.0});
    APPEND(&value.reals, &(double){NAN});
    return value;
}

static void a_record_comes_back_exactly_and_in_the_new_folder(void **state)
{
    struct value kept = example("/old"), moved = example("/new"), recalled;

    (void)state;
    memo_keep(MEMO_KEY("exact"), &value_type, &kept, "/old");
    assert_true(memo_recall(MEMO_KEY("exact"), &value_type, &recalled, "/new"));
    assert_string_equal(AT(recalled.tensors, struct tensor, 0)->path, "/new/x");
    assert_ptr_equal(recalled.name, kept.name);
    assert_memory_equal(recalled.reals->data, kept.reals->data, 2 * sizeof(double));
    assert_ptr_equal(record_digest(&value_type, &recalled, NULL),
                     record_digest(&value_type, &moved, NULL));
    assert_ptr_not_equal(record_digest(&value_type, &kept, NULL),
                         record_digest(&value_type, &moved, NULL));
    record_clear(&value_type, &kept);
    record_clear(&value_type, &moved);
    record_clear(&value_type, &recalled);
}

static void keys_tell_facts_apart_and_need_them_all(void **state)
{
    (void)state;
    assert_ptr_not_equal(MEMO_KEY("a", "bc"), MEMO_KEY("ab", "c"));
    assert_null(MEMO_KEY("a", NULL));
    memo_mark(NULL);
    assert_false(memo_is_marked(NULL));
}

static void no_damaged_memo_is_believed(void **state)
{
    const char *key = MEMO_KEY("damaged");
    struct value kept = example("/old"), recalled;
    g_autofree char *bytes = NULL;
    size_t size = 0;

    (void)state;
    memo_keep(key, &value_type, &kept, NULL);
    assert_true(g_file_get_contents(note_path(key), &bytes, &size, NULL));
    for (size_t i = 0; i < size; i++) {
        assert_true(file_write(note_path(key), bytes, i, NULL));
        assert_false(memo_recall(key, &value_type, &recalled, NULL));
        bytes[i] ^= 1;
        assert_true(file_write(note_path(key), bytes, size, NULL));
        assert_false(memo_recall(key, &value_type, &recalled, NULL));
        bytes[i] ^= 1;
    }
    assert_true(file_write(note_path(MEMO_KEY("other")), bytes, size, NULL));
    assert_false(memo_recall(MEMO_KEY("other"), &value_type, &recalled, NULL));
    memo_keep(key, &value_type, &kept, NULL);
    assert_true(memo_recall(key, &value_type, &recalled, NULL));
    record_clear(&value_type, &kept);
    record_clear(&value_type, &recalled);
}

static void files_come_back_unless_they_are_huge(void **state)
{
    g_autoptr(GArray) paths = NULL;

    (void)state;
    put_file("old/deep/small", "text");
    strings_add(&paths, playground_path("old/deep/small"));
    memo_keep_files(MEMO_KEY("small"), paths, playground_path("old"));
    assert_true(memo_recall_files(MEMO_KEY("small"), playground_path("new")));
    assert_string_equal(file_text("new/deep/small"), "text");

    shell(internf("truncate -s %zu old/huge", MEMO_LARGEST_BYTES));
    strings_add(&paths, playground_path("old/huge"));
    memo_keep_files(MEMO_KEY("huge"), paths, playground_path("old"));
    assert_false(path_is_file(note_path(MEMO_KEY("huge"))));
}

static void notes_stay_within_their_limit_and_those_in_use_stay(void **state)
{
    enum { LIMIT = 1 << 20, SIZE = 20000 };
    static const char content[SIZE] = {1};

    (void)state;
    cache_write_note("in-use", content, SIZE, LIMIT);
    for (int i = 0; i < 200; i++) {
        g_autoptr(GArray) notes = NULL;
        g_autoptr(GBytes) used = cache_read_note("in-use");

        assert_non_null(used);
        cache_write_note(internf("note-%d", i), content, SIZE, LIMIT);
        notes = folder_list(note_path("."));
        assert_in_range(notes->len, 2, LIMIT / SIZE + 5); /* those of the other tests are small */
        g_usleep(500);                                    /* files' clocks are coarse */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_comes_back_exactly_and_in_the_new_folder),
        cmocka_unit_test(keys_tell_facts_apart_and_need_them_all),
        cmocka_unit_test(no_damaged_memo_is_believed),
        PLAYGROUND_TEST(files_come_back_unless_they_are_huge),
        cmocka_unit_test(notes_stay_within_their_limit_and_those_in_use_stay),
    };
    const char *cache = folder_temporary(NULL);

    g_setenv("OPTIM_CACHE_DIR", cache, TRUE);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    path_remove(cache);
    return failed;
}
