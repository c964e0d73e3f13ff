/* After any edits, a workspace that stayed open packs what a new one with no cache does. */
#include "tests/workspace/editor.h"

enum { STEPS = 130 };

/* Returns whether the SKU could be packed. */
static bool compare_with_cold(editor *e, const char *sku, unsigned step)
{
    fixture cold = {0};
    open_at(&cold, kp_arena_format(&cold.arena, "cold/%u", step), 1);
    kp_buffer expected = pack(&cold, sku), got = pack(&e->f, sku);
    bool is_packed = is_pack(&expected);
    if (got.size != expected.size || memcmp(got.data, expected.data, got.size) != 0)
        fail_msg("step %u, SKU %s: expected\n%s\nbut got\n%s", step, sku, expected.data, got.data);
    kp_buffer_free(&expected);
    kp_buffer_free(&got);
    close_fixture(&cold);
    return is_packed;
}

static void equals_a_cold_one_after_any_edits(void **state)
{
    const char *seed = getenv("KEAPACK_SEED");
    editor e = {.seed = seed ? strtoull(seed, NULL, 10) : 1};
    assert_int_equal(enter_scratch_folder(state), 0);
    make_project(&e);
    open_at(&e.f, "warm", 3);
    unsigned packed = 0;
    for (unsigned step = 0; step < STEPS; step++) {
        for (unsigned edits = 1 + below(&e, 5) / 3; edits > 0; edits--)
            edit(&e);
        if (below(&e, 10) == 0)
            kp_note_changes(&e.f.workspace, NULL);
        else
            tell(&e.f);
        packed += compare_with_cold(&e, below(&e, 4) ? "all" : "text", step);
    }
    assert_in_range(packed, STEPS / 3, STEPS);
    close_fixture(&e.f);
}

RUN_TESTS(TEST(equals_a_cold_one_after_any_edits))
