/* What mounts on what, and what a mount that fails leaves behind. */
#include "base/output.h"
#include "tests/runtime/ledger.h"
#include "tests/support/test_pack.h"

#include <stdio.h>

/* `patch` and `rival` both stand on `base` alone, as does `addon`. `later` stands on `patch` too.
 */
static test_pack base, volume, part, other, patch, patch_volume, rival, later, addon;

static void write_member(test_pack *made, test_pack *head, const char *name, const char *asset,
                         kp_stacking stacking)
{
    test_pack_place(made, head, name);
    test_pack_add_text(made, asset, name);
    made->contents.stacking = stacking;
    test_pack_write(made, KP_UNCOMPRESSED, true);
    if (stacking.kind == KEA_PACK_VOLUME)
        KP_PUSH(&head->contents.stacking.volumes, test_pack_fingerprint(made));
    else
        KP_PUSH(&head->contents.stacking.parts, (kp_pack_part){"de", test_pack_fingerprint(made)});
}

static void write_over_base(test_pack *made, kea_pack_kind kind, const char *asset,
                            const char *text)
{
    made->contents.stacking.kind = kind;
    KP_PUSH(&made->contents.stacking.bases, test_pack_fingerprint(&base));
    test_pack_add_text(made, asset, text);
    test_pack_write(made, KP_UNCOMPRESSED, true);
}

static int write_packs(void **unused)
{
    const kp_stacking second = {KEA_PACK_VOLUME, .volume_number = 2};
    write_member(&volume, &base, "test.2.kea", "music", second);
    write_member(&part, &base, "test.de.kea", "voice",
                 (kp_stacking){KEA_PACK_PART, .part_name = "de"});
    kp_pack_entry *menu = test_pack_add_text(&base, "menu", "old menu");
    test_pack_need(menu, kea_name_guid("voice"));
    KP_PUSH(&base.contents.holes, kea_name_guid("voice"));
    test_pack_add_text(&base, "map", "old map");
    test_pack_write(&base, KP_UNCOMPRESSED, true);
    test_pack_add_text(&other, "menu", "another game");
    test_pack_write(&other, KP_UNCOMPRESSED, true);
    write_member(&patch_volume, &patch, "test.2.kea", "credits", second);
    KP_PUSH(&patch.contents.stacking.removed, kea_name_guid("map"));
    write_over_base(&patch, KEA_PACK_PATCH, "menu", "patched");
    write_over_base(&rival, KEA_PACK_PATCH, "menu", "rival");
    KP_PUSH(&later.contents.stacking.bases, test_pack_fingerprint(&patch));
    write_over_base(&later, KEA_PACK_PATCH, "menu", "later");
    write_over_base(&addon, KEA_PACK_ADDON, "map", "larger map");
    return 0;
}

static int free_packs(void **unused)
{
    test_pack *all[] = {&base,         &volume, &part,  &other, &patch,
                        &patch_volume, &rival,  &later, &addon, NULL};
    for (size_t i = 0; all[i]; i++)
        test_pack_free(all[i]);
    return 0;
}

static kea_pack_info info_of(const kea_pack *pack)
{
    kea_pack_info info;
    kea_get_pack_info(pack, &info);
    return info;
}

static void assert_changes_nothing(kea_pack *pack, test_pack *made, kea_status expected)
{
    kea_pack_info before = info_of(pack);
    for (test_source source = 0; source < SOURCE_COUNT; source++) {
        assert_int_equal(test_pack_mount(made, source, pack), expected);
        kea_pack_info after = info_of(pack);
        assert_memory_equal(&before, &after, sizeof before);
    }
}

static void only_a_whole_pack_opens(void **unused)
{
    test_pack *others[] = {&patch, &addon, &part, &volume, NULL};
    for (size_t i = 0; others[i / SOURCE_COUNT]; i++) {
        kea_pack *pack;
        assert_int_equal(
            test_pack_try_open(others[i / SOURCE_COUNT], i % SOURCE_COUNT, NULL, &pack),
            KEA_NEEDS_BASE);
        assert_null(pack);
    }
}

static void wrong_bases_are_refused(void **unused)
{
    test_pack *strangers[] = {&base, &patch, &addon, &part, &volume, NULL};
    kea_pack *pack = test_pack_open(&other, FROM_FILE, NULL);
    for (size_t i = 0; strangers[i]; i++)
        assert_changes_nothing(pack, strangers[i], KEA_WRONG_BASE);
    kea_close(pack);
    pack = test_pack_open(&base, FROM_FILE, NULL);
    assert_changes_nothing(pack, &later, KEA_WRONG_BASE);
    assert_changes_nothing(pack, &patch_volume, KEA_WRONG_BASE);
    assert_int_equal(kea_mount(pack, patch.path), KEA_OK);
    assert_changes_nothing(pack, &rival, KEA_WRONG_BASE);
    assert_int_equal(kea_mount(pack, later.path), KEA_OK);
    assert_changes_nothing(pack, &patch, KEA_OK);
    assert_changes_nothing(pack, &base, KEA_OK);
    assert_changes_nothing(pack, &volume, KEA_OK);
    assert_asset_text(pack, "menu", "later");
    kea_close(pack);
}

static void a_patch_spares_an_add_on_that_it_does_not_know(void **unused)
{
    for (int addon_first = 0; addon_first < 2; addon_first++) {
        kea_pack *pack = test_pack_open(&base, FROM_FILE, NULL);
        assert_int_equal(kea_mount(pack, addon_first ? addon.path : patch.path), KEA_OK);
        assert_int_equal(kea_mount(pack, addon_first ? patch.path : addon.path), KEA_OK);
        assert_asset_text(pack, "map", "larger map");
        assert_asset_text(pack, "menu", "patched");
        kea_close(pack);
    }
}

static void an_add_on_for_any_base_needs_only_what_it_takes(void **unused)
{
    for (int by_footer = 0; by_footer < 2; by_footer++) {
        test_pack mod = {.contents.stacking = {KEA_PACK_ADDON, .any_base = true}};
        KP_PUSH(&mod.contents.stacking.bases, test_pack_fingerprint(&other));
        kp_pack_entry *quest = test_pack_add_text(&mod, "quest", "go north");
        uint64_t map = kea_name_guid("map");
        if (by_footer)
            test_pack_need(quest, map);
        else
            mod.contents.stacking.taken = (kp_guids){&map, 1};
        test_pack_write(&mod, KP_UNCOMPRESSED, true);
        for (int mod_first = 0; mod_first < 2; mod_first++) {
            ledger book = {0};
            kea_options options = ledger_options(&book);
            kea_pack *pack = test_pack_open(&base, FROM_FILE, &options);
            assert_int_equal(kea_mount(pack, mod_first ? mod.path : patch.path), KEA_OK);
            size_t held = book.held;
            kea_status status = KEA_OUT_OF_MEMORY;
            for (size_t failing = 1; status == KEA_OUT_OF_MEMORY; failing++) {
                book.failing = book.allocations + failing;
                status = kea_mount(pack, mod_first ? patch.path : mod.path);
                assert_int_equal(book.held, held);
            }
            assert_int_equal(status, KEA_WRONG_BASE);
            assert_asset_text(pack, "menu", mod_first ? "old menu" : "patched");
            kea_close(pack);
        }
        test_pack_free(&mod);
    }
}

static void a_part_is_a_hole_until_it_is_mounted(void **unused)
{
    kea_pack *pack = test_pack_open(&base, FROM_FILE, NULL);
    kea_asset menu = must_find(pack, "menu");
    uint64_t voice = kea_name_guid("voice");
    unsigned char bytes[KEA_TRAILER_SIZE + sizeof voice];
    kea_footer footer;
    assert_int_equal(kea_write_footer(&voice, 1, NULL, 0, bytes, sizeof bytes), KEA_OK);
    assert_int_equal(kea_read_footer(bytes, sizeof bytes, &footer), KEA_OK);
    for (size_t mounted = 0; mounted < 2; mounted++) {
        size_t holes, loaded, missing;
        assert_int_equal(kea_holes(pack, NULL, 0, &holes), KEA_OK);
        assert_int_equal(kea_load_order(pack, &menu, NULL, 0, &loaded), KEA_OK);
        assert_int_equal(kea_footer_missing(pack, &footer, NULL, 0, &missing), KEA_OK);
        assert_true(holes == 1 - mounted && missing == holes && loaded == 1 + mounted);
        assert_int_equal(kea_mount(pack, part.path), KEA_OK);
    }
    kea_close(pack);
}

static void assets_found_earlier_stay_valid(void **unused)
{
    kea_pack *pack = test_pack_open(&base, FROM_MEMORY, NULL);
    kea_asset map = must_find(pack, "map"), menu = must_find(pack, "menu"), gone;
    const void *bytes;
    assert_int_equal(kea_mount(pack, patch.path), KEA_OK);
    assert_int_equal(kea_find_name(pack, "map", &gone), KEA_NOT_FOUND);
    assert_string_equal(map.name, "map");
    assert_int_equal(kea_view(pack, &map, &bytes), KEA_OK);
    assert_memory_equal(bytes, "old map", map.size);
    assert_int_equal(kea_view(pack, &menu, &bytes), KEA_OK);
    assert_memory_equal(bytes, "old menu", menu.size);
    menu = must_find(pack, "menu");
    assert_int_equal(kea_view(pack, &menu, &bytes), KEA_OK);
    assert_memory_equal(bytes, "patched", menu.size);
    kea_close(pack);
}

static void volumes_are_found_by_path_and_else_counted(void **unused)
{
    kea_pack *pack = test_pack_open(&base, FROM_IO, NULL), *none;
    assert_int_equal(info_of(pack).missing_volumes, 1);
    assert_int_equal(test_pack_mount(&volume, FROM_IO, pack), KEA_OK);
    assert_true(info_of(pack).missing_volumes == 0 && info_of(pack).file_count == 2);
    assert_asset_text(pack, "music", "test.2.kea");
    assert_int_equal(rename(patch_volume.path, volume.path), 0);
    assert_int_equal(kea_open(base.path, NULL, &none), KEA_MISSING_VOLUME);
    assert_int_equal(kea_mount(pack, patch.path), KEA_MISSING_VOLUME);
    assert_asset_text(pack, "menu", "old menu");
    assert_int_equal(info_of(pack).file_count, 2);
    kea_close(pack);
}

static void a_damaged_index_fails_a_split_pack(void **unused)
{
    test_pack *files[] = {&base, &volume};
    kp_diag diag = {0};
    kea_pack *pack;
    for (size_t i = 0; i < 2; i++)
        for (int flips = 1; flips <= 2; flips++) {
            files[i]->bytes[KEA_HEADER_SIZE] ^= 1;
            assert_true(kp_write_file(files[i]->path, files[i]->bytes, files[i]->size, &diag));
            assert_int_equal(kea_open(base.path, NULL, &pack), flips == 1 ? KEA_DAMAGED : KEA_OK);
            kea_close(pack);
        }
}

static void a_mount_without_memory_changes_nothing(void **unused)
{
    ledger book = {0};
    kea_options options = ledger_options(&book);
    kea_pack *pack;
    for (book.failing = 1; kea_open(base.path, &options, &pack) == KEA_OUT_OF_MEMORY;
         book.failing++) {
        assert_true(book.held == 0 && !pack);
        book.allocations = 0;
    }
    size_t held = book.held, failures = 0;
    for (;; failures++) {
        book.failing = book.allocations + failures + 1;
        kea_status status = kea_mount(pack, patch.path);
        if (status == KEA_OK)
            break;
        assert_true(status == KEA_OUT_OF_MEMORY && book.held == held);
        assert_asset_text(pack, "map", "old map");
        assert_int_equal(info_of(pack).file_count, 2);
    }
    assert_true(failures >= 4);
    assert_asset_text(pack, "credits", "test.2.kea");
    kea_close(pack);
    assert_int_equal(book.held, 0);
}

static size_t closes;

static void count_close(void *context)
{
    closes++;
}

static void a_stream_is_closed_once_unless_it_is_refused(void **unused)
{
    kea_io good = test_pack_io(&addon), bad = test_pack_io(&later);
    good.close = bad.close = count_close;
    kea_pack *pack = test_pack_open(&base, FROM_FILE, NULL), *none;
    assert_int_equal(kea_open_io(&bad, NULL, &none), KEA_NEEDS_BASE);
    assert_int_equal(kea_mount_io(pack, &bad), KEA_WRONG_BASE);
    assert_int_equal(kea_mount_io(pack, &good), KEA_OK);
    assert_int_equal(closes, 0);
    assert_int_equal(kea_mount_io(pack, &good), KEA_OK);
    assert_int_equal(closes, 1);
    kea_close(pack);
    assert_int_equal(closes, 2);
}

#define WITH_PACKS(function) cmocka_unit_test_setup_teardown(function, write_packs, free_packs)

RUN_TESTS(WITH_PACKS(only_a_whole_pack_opens), WITH_PACKS(wrong_bases_are_refused),
          WITH_PACKS(a_patch_spares_an_add_on_that_it_does_not_know),
          WITH_PACKS(an_add_on_for_any_base_needs_only_what_it_takes),
          WITH_PACKS(a_part_is_a_hole_until_it_is_mounted),
          WITH_PACKS(assets_found_earlier_stay_valid),
          WITH_PACKS(volumes_are_found_by_path_and_else_counted),
          WITH_PACKS(a_damaged_index_fails_a_split_pack),
          WITH_PACKS(a_mount_without_memory_changes_nothing),
          WITH_PACKS(a_stream_is_closed_once_unless_it_is_refused))
