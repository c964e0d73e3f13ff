/* The records of a project that is not in the current folder. */
#include "base/output.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "packager/store/assets.h"
#include "packager/store/move.h"
#include "tests/support/unit.h"

#include <stdlib.h>

typedef struct fixture {
    kp_arena arena;
    kp_diag diag;
    const char *root;
    kp_project *loaded;
} fixture;

static void put(fixture *f, const char *name, const char *text)
{
    assert_true(
        kp_write_file(kp_path_join(&f->arena, f->root, name), text, strlen(text), &f->diag));
}

static bool exists(fixture *f, const char *folder, const char *name)
{
    return kp_look(kp_path_join(&f->arena, folder, name), NULL) != KP_ABSENT;
}

/* Leaves the process in the folder above the project's. */
static void open_project(fixture *f)
{
    *f = (fixture){0};
    const char *parent = getenv("TMPDIR");
    char *top = mkdtemp(kp_arena_format(&f->arena, "%s/storeXXXXXX", parent ? parent : "/tmp"));
    assert_non_null(top);
    f->root = kp_path_join(&f->arena, top, "my game");
    put(f, "assets/a.txt", "alpha");
    put(f, KP_PROJECT_FILE,
        kp_arena_format(&f->arena,
                        "project { name = 'g', assets = [[%s/assets]] }\n"
                        "import '*.txt' { tags = function() return { by = 'lua' } end }\n",
                        f->root));
    assert_true(kp_change_folder(f->root, &f->diag));
    kp_location location = {f->root, kp_path_join(&f->arena, top, "state")};
    f->loaded = kp_load_project(location, NULL, &f->diag);
    assert_non_null(f->loaded);
    assert_true(kp_change_folder(top, &f->diag));
}

static void close_project(fixture *f)
{
    kp_free_project(f->loaded);
    kp_diag_free(&f->diag);
    kp_arena_free(&f->arena);
}

/* Returns the digest of the project with the records that it has now. */
static kp_digest read_again(fixture *f, size_t records, size_t keys)
{
    kp_store store;
    assert_true(kp_read_store(f->root, &store, &f->diag));
    kp_project *project = kp_project_with_records(f->loaded, &store);
    assert_int_equal(project->rules.count, f->loaded->rules.count + records);
    assert_int_equal(project->declared_tags.count, keys);
    kp_catalog catalog;
    assert_true(kp_open_catalog(&catalog, project, &f->diag));
    assert_int_not_equal(kp_find_tag(&catalog, "by", "lua"), KP_NONE);
    assert_int_equal(kp_find_tag(&catalog, "lang", "en") != KP_NONE, records > 0);
    kp_digest digest = project->digest;
    kp_free_catalog(&catalog);
    kp_free_project_with_records(project);
    kp_free_store(&store);
    return digest;
}

static void reading_records_leaves_the_loaded_project_alone(void **state)
{
    (void)state;
    fixture f;
    open_project(&f);
    kp_project untouched;
    memcpy(&untouched, f.loaded, sizeof untouched);
    assert_true(kp_same_digest(read_again(&f, 0, 0), untouched.digest));

    put(&f, KP_KESA_FILE, "asset a.txt tag:lang=en\n");
    put(&f, KP_KET_FILE, "tag lang=en\n");
    kp_digest with_records = read_again(&f, 1, 1);
    assert_false(kp_same_digest(with_records, untouched.digest));
    assert_true(kp_same_digest(read_again(&f, 1, 1), with_records));

    put(&f, KP_KESA_FILE, "");
    put(&f, KP_KET_FILE, "");
    assert_true(kp_same_digest(read_again(&f, 0, 0), untouched.digest));
    /* This covers its arena too, so nothing was allocated there. */
    assert_memory_equal(f.loaded, &untouched, sizeof untouched);
    close_project(&f);
}

static void edits_and_moves_write_at_the_root(void **state)
{
    (void)state;
    fixture f;
    open_project(&f);
    kp_edit edit;
    const char *name = "a.txt";
    kp_field tag = {KP_FIELD_TAG, "lang", "en"};
    assert_true(kp_begin_edit(&edit, f.loaded, NULL, &f.diag));
    assert_true(kp_amend_assets(&edit, &(kp_strings){&name, 1}, &(kp_fields){&tag, 1},
                                &(kp_fields){0}, &f.diag));
    assert_true(kp_write_edit(&edit, &f.diag));
    kp_end_edit(&edit);

    kp_move move;
    assert_true(kp_begin_edit(&edit, f.loaded, NULL, &f.diag));
    assert_true(kp_move_assets(&edit, &(kp_strings){&name, 1}, "b.txt", &move, &f.diag));
    assert_int_equal(edit.added.count, 1);
    assert_string_equal(edit.added.items[0], "asset b.txt tag:lang=en");
    kp_free_move(&move);
    kp_end_edit(&edit);

    read_again(&f, 1, 0);
    assert_true(exists(&f, f.root, "assets/b.txt") && exists(&f, f.root, ".gitattributes"));
    assert_true(exists(&f, "state", ".store.lock"));
    assert_false(exists(&f, ".", KP_KESA_FILE) || exists(&f, ".", ".gitattributes"));
    assert_false(exists(&f, ".", KP_BUILD_FOLDER) || exists(&f, f.root, KP_BUILD_FOLDER));
    close_project(&f);
}

RUN_TESTS(TEST(reading_records_leaves_the_loaded_project_alone),
          TEST(edits_and_moves_write_at_the_root))
