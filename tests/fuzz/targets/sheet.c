/* Aseprite's and TexturePacker's JSON. Each frame lies within its untrimmed size, and an animation
 * plays only frames that exist. */
#include "packager/formats/aseprite.h"
#include "packager/formats/polygon.h"
#include "tests/fuzz/fuzz.h"

static void check_frame(const kp_frame *frame)
{
    REQUIRE((uint64_t)frame->left + frame->width <= frame->full_width);
    REQUIRE((uint64_t)frame->top + frame->height <= frame->full_height);
    kp_extent columns = kp_columns_of(frame), rows = kp_rows_of(frame);
    REQUIRE(columns.first <= columns.end && rows.first <= rows.end);
    bool *covered = kp_alloc(columns.end - columns.first, sizeof *covered);
    if (rows.first < rows.end)
        kp_cover_row(frame, rows.first + (rows.end - rows.first) / 2, columns, covered);
    free(covered);
}

static void play(const uint8_t *data, size_t size, size_t frame_count, kp_arena *arena)
{
    kp_diag diag = {0};
    kp_animations animations = {0};
    kp_indices played = {0};
    if (fuzz_verdict(kp_read_animations("s", data, size, frame_count, arena, &animations, &diag),
                     &diag))
        KP_EACH (animation, &animations)
            kp_play_order(animation, &played);
    KP_EACH (frame, &played)
        REQUIRE(*frame < frame_count);
    free(played.items);
    free(animations.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_arena arena = {0};
    kp_diag diag = {0};
    kp_named_frames frames = {0};
    kp_image stated = {0};
    if (fuzz_verdict(kp_read_atlas("s", data, size, "s.png", &arena, &frames, &stated, &diag),
                     &diag)) {
        KP_EACH (named, &frames) {
            fuzz_touch(named->name);
            check_frame(&named->frame);
        }
        play(data, size, frames.count, &arena);
        fuzz_verdict(kp_read_pivots("s", data, size, "", &frames, &diag), &diag);
    }
    free(frames.items);
    kp_arena_free(&arena);
    return 0;
}
