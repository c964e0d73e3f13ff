/* Images and sounds. A decoded image has the size that was measured. */
#include "packager/formats/image.h"
#include "packager/formats/loop_points.h"
#include "packager/formats/sound.h"
#include "packager/formats/sound_framing.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* A larger image is only measured, to keep runs quick. */
enum { MOST_DECODED_PIXELS = 1 << 16 };

static void read_image(const uint8_t *data, size_t size)
{
    kp_diag diag = {0};
    kp_image measured = {0}, decoded = {0};
    if (!fuzz_verdict(kp_measure_image("image", data, size, &measured, &diag), &diag) ||
        (uint64_t)measured.width * measured.height > MOST_DECODED_PIXELS ||
        !fuzz_verdict(kp_decode_image("image", data, size, &decoded, &diag), &diag))
        return;
    REQUIRE(decoded.width == measured.width && decoded.height == measured.height);
    REQUIRE(decoded.width > 0 && decoded.height > 0);
    memset(decoded.pixels, 0, (size_t)decoded.width * decoded.height * 4);
    free(decoded.pixels);
}

static void read_sound(const uint8_t *data, size_t size)
{
    static const uint64_t whole[2] = {0};
    kp_diag diag = {0};
    kp_sound sound;
    kp_buffer samples = {0};
    if (fuzz_verdict(kp_decode_sound("sound", data, size, whole, &sound, &samples, &diag), &diag))
        REQUIRE(sound.rate > 0 && sound.channels > 0 && samples.size / 2 % sound.channels == 0);
    kp_buffer_free(&samples);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_image(data, size);
    read_sound(data, size);
    /* Also on their own, since libsndfile turns most damage away before they see it. */
    kp_framing framing = {0};
    fuzz_touch(kp_read_framing(data, size, &framing));
    kp_free_framing(&framing);
    kp_diag diag = {0};
    kp_read_loop("sound", data, size, 8000, &(kp_loop){0}, &diag);
    kp_diag_free(&diag);
    return 0;
}
