/* Maps cut short and records at awkward places: too many cases to start a process for each. */
#include "tests/support/unit.h"

#include "base/output.h"
#include "base/process.h"
#include "base/text.h"
#include "mapparse/live_ids.h"
#include "mapparse/map.h"

#include <unistd.h>

static kp_diag diag;

static int enter_scratch_folder(void **state)
{
    kp_arena *arena = *state = kp_alloc(1, sizeof *arena);
    char *path =
        kp_arena_format(arena, "%s/maps.XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(path) && kp_change_folder(path, &diag) ? 0 : -1;
}

static int clean_up(void **state)
{
    kp_diag_free(&diag);
    kp_arena_free(*state);
    free(*state);
    return 0;
}

static void link_game(const char *command)
{
#ifdef _WIN32
    puts("# reason: it runs Linux's compilers");
    skip();
#endif
    static const char source[] =
        "int FILE_A = 1, FILE_AB = 2, FILE_LAST_AND_LONG_ENOUGH_TO_WRAP;\n"
        "#ifndef __MINGW32__\nint FILE_DEAD = 3;\n#endif\n"
        "int main(void) { return FILE_A + FILE_AB + FILE_LAST_AND_LONG_ENOUGH_TO_WRAP; }\n";
    assert_true(kp_write_file("game.c", source, strlen(source), &diag));
    int status;
    assert_true(kp_run_program((const char *[]){"sh", "-c", command, NULL}, &status, &diag));
    assert_int_equal(status, 0);
}

/* Whether the map was accepted without a word, in which case it must have given the right roots. */
static bool read_game_map(kp_map_use use)
{
    const char *prefix = "FILE_";
    kp_pool live = {0};
    bool accepted = kp_read_map("game.map", use, (kp_strings){&prefix, 1}, &live, &diag);
    assert_int_equal(diag.errors, !accepted);
    bool silent = accepted && (use == KP_MAP_TRUSTED || diag.warnings == 0);
    if (silent) {
        assert_int_equal(live.strings.count, 3);
        KP_SORT(&live.strings, kp_compare_strings);
        assert_string_equal(live.strings.items[0], "FILE_A");
        assert_string_equal(live.strings.items[1], "FILE_AB");
        assert_string_equal(live.strings.items[2], "FILE_LAST_AND_LONG_ENOUGH_TO_WRAP");
    }
    kp_pool_free(&live);
    kp_diag_free(&diag);
    return silent;
}

#define DRIVER(cc) cc " -fdata-sections -Wl,--gc-sections,-Map=game.map game.c"
#define CROSS(target) "clang-19 -fdata-sections -c game.c -o game.o --target=" target " && "
#define LLD_LINK                                                                                   \
    CROSS("x86_64-pc-windows-msvc") "lld-link-19 game.o /entry:main /subsystem:console "

static void cut_map_gives_the_right_roots_or_a_refusal(void **state)
{
    (void)state;
    static const struct {
        const char *command;
        bool has_end;
    } links[] = {
        {DRIVER("gcc -fuse-ld=bfd"), true},
        {DRIVER("gcc -fuse-ld=gold"), true},
        {DRIVER("clang-19 -fuse-ld=lld"), true},
        {DRIVER("gcc -fuse-ld=mold"), true},
        {DRIVER("x86_64-w64-mingw32-gcc"), true},
        {CROSS("arm64-apple-macos12") "ld64.lld-19 game.o -arch arm64 -platform_version macos 12 "
                                      "12 -dead_strip -map game.map",
         true},
        {CROSS("wasm32") "wasm-ld-19 game.o --no-entry --export=main -o game -Map=game.map", true},
        {LLD_LINK "/map:game.map", false},
        {LLD_LINK "/lldmap:game.map", false},
    };
    uint64_t seed = 1;
    for (size_t i = 0; i < KP_COUNT(links); i++) {
        link_game(links[i].command);
        assert_int_equal(read_game_map(KP_MAP_TRUSTED), links[i].has_end);
        kp_buffer map = {0};
        assert_true(kp_read_file("game.map", NULL, &map, &diag));
        for (size_t size = map.size; size-- > 0;) {
            if (size == 0 || map.data[size - 1] == '\n' || next_random(&seed) % map.size < 200) {
                assert_int_equal(truncate("game.map", (off_t)size), 0);
                read_game_map(KP_MAP_TRUSTED);
                read_game_map(KP_MAP_LISTED);
            }
        }
        kp_buffer_free(&map);
    }
}

static void put_record(char *at, uint64_t guid, uint64_t kind, bool big_endian)
{
    uint64_t words[] = {KP_RECORD_MAGIC, guid, kind, kp_record_check(guid, kind)};
    for (size_t i = 0; i < KP_RECORD_SIZE; i++)
        at[i] = (char)(words[i / 8] >> 8 * (big_endian ? 7 - i % 8 : i % 8));
}

static void records_are_found_anywhere_in_either_byte_order(void **state)
{
    (void)state;
    enum { EDGE = 256 * 1024, SIZE = EDGE + 3 * KP_RECORD_SIZE };
    for (size_t before = 0; before <= KP_RECORD_SIZE; before++) {
        char *bytes = kp_alloc(SIZE, 1);
        put_record(bytes + 100, 1, KP_ID_STRONG, false);
        bytes[100 + 8] ^= 4; /* the magic number, but no record */
        put_record(bytes + 200, 9, KP_ID_WEAK, true);
        put_record(bytes + EDGE - before, 7, KP_ID_STRONG, before % 2);
        put_record(bytes + SIZE - KP_RECORD_SIZE, 8, KP_ID_STRONG, false);
        assert_true(kp_write_file("image", bytes, SIZE, &diag));
        kp_ids ids = {0};
        assert_true(kp_scan_records("image", &ids, &diag));
        assert_int_equal(ids.count, 3);
        for (size_t i = 0; i < ids.count; i++) {
            assert_int_equal(ids.items[i].guid, 7 + i);
            assert_int_equal(ids.items[i].kind, i < 2 ? KP_ID_STRONG : KP_ID_WEAK);
        }
        free(ids.items);
        free(bytes);
    }
}

static void record_of_a_later_version_is_refused(void **state)
{
    (void)state;
    char bytes[KP_RECORD_SIZE];
    put_record(bytes, 1, KP_ID_SET + 1, false);
    assert_true(kp_write_file("image", bytes, sizeof bytes, &diag));
    kp_ids ids = {0};
    assert_false(kp_scan_records("image", &ids, &diag));
    assert_non_null(strstr(diag.messages.items[0].cause, "kind of ID"));
    free(ids.items);
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch_folder, clean_up)

RUN_TESTS(IN_SCRATCH(cut_map_gives_the_right_roots_or_a_refusal),
          IN_SCRATCH(records_are_found_anywhere_in_either_byte_order),
          IN_SCRATCH(record_of_a_later_version_is_refused))
