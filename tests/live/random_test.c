/* After any edits, a game that refreshes sees what a fresh pack holds. */
#include "tests/live/game.h"
#include "tests/workspace/editor.h"

enum { STEPS = 120, GAMES = 3 };

#define PACK "live/game.kea"

static void assert_same_messages(const kp_diag *got, const kp_diag *expected)
{
    assert_int_equal(got->messages.count, expected->messages.count);
    for (size_t i = 0; i < got->messages.count; i++)
        assert_string_equal(got->messages.items[i].cause, expected->messages.items[i].cause);
}

static void assert_report(const json_t *report, const sight *before, const sight *after)
{
    kp_guids expected = differences(before, after);
    size_t count = 0;
    for (int is_there = 0; is_there < 2; is_there++) {
        const json_t *names = json_object_get(report, is_there ? "changed" : "removed");
        for (size_t i = 0; i < json_array_size(names); i++, count++) {
            uint64_t guid = kea_name_guid(json_string_value(json_array_get(names, i)));
            assert_false(kp_same_digest(digest_in(before, guid), digest_in(after, guid)));
            assert_int_equal(digest_in(after, guid).low != 0, is_there);
        }
    }
    assert_int_equal(count, expected.count);
    assert_int_equal(json_integer_value(json_object_get(report, "assets")), after->count);
    if (!count && kp_same_digest(before->holes, after->holes))
        assert_int_equal(json_integer_value(json_object_get(report, "bytes")), 0);
    free(expected.items);
}

/* One game refreshes every time, one seldom, and one keeps starting again. */
static void play(editor *e, kea_pack *games[GAMES], const sight *expected)
{
    if (below(e, 4) == 0) {
        kea_close(games[2]);
        games[2] = NULL;
    }
    for (size_t i = 0; i < GAMES; i++) {
        if (!games[i])
            assert_int_equal(kea_open(PACK, NULL, &games[i]), KEA_OK);
        if (i != 1 || below(e, 12) == 0)
            refresh_to(games[i], expected);
    }
}

/* Returns whether it could be packed. `last` is what was last published. */
static bool publish_and_compare(editor *e, kp_publisher *publisher, sight *last, bool is_first)
{
    kp_diag said = {0}, expected = {0};
    json_t *report = publish(&e->f, publisher, &said);
    bool ok = pack_afresh(&(kp_pack_request){"all", .path = "fresh.kea"}, "cold", &expected);
    assert_same_messages(&said, &expected);
    if (ok) {
        sight now = look_at_file("fresh.kea");
        assert_string_equal(json_string_value(json_object_get(report, "event")),
                            is_first ? "packed" : "updated");
        if (!is_first)
            assert_report(report, last, &now);
        *last = now;
    }
    json_decref(report);
    kp_diag_free(&said);
    kp_diag_free(&expected);
    return ok;
}

static void equals_a_fresh_pack_after_any_edits(void **state)
{
    const char *seed = getenv("KEAPACK_SEED");
    editor e = {.seed = seed ? strtoull(seed, NULL, 10) : 1};
    const kp_pack_request request = {"all", .path = PACK};
    kea_pack *games[GAMES] = {0};
    sight last = {0};
    assert_int_equal(enter_scratch_folder(state), 0);
    make_project(&e);
    open_at(&e.f, "warm", 2);
    kp_publisher *publisher = kp_open_publisher(&e.f.workspace, &request);
    unsigned published = 0;
    for (unsigned step = 0, since_opening = 0; step < STEPS; step++) {
        for (unsigned edits = 1 + below(&e, 5) / 3; edits > 0; edits--)
            edit(&e);
        if (below(&e, 40) == 0) {
            kp_close_publisher(publisher);
            publisher = kp_open_publisher(&e.f.workspace, &request);
            since_opening = 0;
        }
        bool ok = publish_and_compare(&e, publisher, &last, since_opening == 0);
        since_opening += ok;
        published += ok;
        if (published)
            play(&e, games, &last);
    }
    assert_in_range(published, STEPS / 3, STEPS);
    for (size_t i = 0; i < GAMES; i++)
        kea_close(games[i]);
    kp_close_publisher(publisher);
    close_fixture(&e.f);
}

RUN_TESTS(TEST(equals_a_fresh_pack_after_any_edits))
