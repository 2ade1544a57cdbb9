/* The copy in which the user's own commands run. */
#include "workspace/work_copy.h"

#include "tests/support/playground.h"

static void make(const char *folder, const char *tree, GHashTable *versioned)
{
    assert_true(work_copy_make(&(struct work_copy){playground_path(folder), playground_path(tree),
                                                   playground_path("user"), versioned},
                               NULL));
}

static void a_checkout_gains_ignored_files_but_nothing_built_and_nothing_it_deleted(void **state)
{
    g_autoptr(GHashTable) versioned = g_hash_table_new(NULL, NULL);

    (void)state;
    shell("mkdir -p user/.git user/.optim user/.ci user/.venv user/output base/build next && "
          "cd user && touch .git/HEAD .optim/run .ci/time .venv/pyvenv.cfg output/old.whl data && "
          "echo edited >k.cpp && touch gone.h && cd ../base && touch gone.h build/tracked && "
          "echo base >k.cpp && echo next >../next/k.cpp");
    make("one", "base", versioned);
    make("two", "next", versioned);
    g_autoptr(GArray) one = folder_walk(playground_path("one"));
    g_autoptr(GArray) two = folder_walk(playground_path("two"));

    assert_strings(one, ".ci/time build/tracked data gone.h k.cpp");
    assert_strings(two, ".ci/time data k.cpp");
    assert_string_equal(file_text("two/k.cpp"), "next\n");
}

static void links_lead_to_the_copy_and_old_products_look_old(void **state)
{
    g_autoptr(GHashTable) versioned = g_hash_table_new(NULL, NULL);

    (void)state;
    shell("mkdir -p user deep/next && echo shared >beside && echo user >user/k.cpp && "
          "ln -s \"$PWD/user/k.cpp\" user/absolute && touch -d 2001-01-01 user/k.o && "
          "cd deep/next && echo next >k.cpp && chmod +x k.cpp && touch -d 2000-01-01 k.cpp && "
          "ln -s k.cpp relative && ln -s ../beside outward");
    make("deep/copy", "deep/next", versioned);
    assert_string_equal(shell("cd deep/copy && test -x k.cpp && test k.cpp -nt k.o && "
                              "cat absolute relative outward | paste -s -d ' ' | tr -d '\\n'"),
                        "next next shared");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(a_checkout_gains_ignored_files_but_nothing_built_and_nothing_it_deleted),
        PLAYGROUND_TEST(links_lead_to_the_copy_and_old_products_look_old),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
