/* Sounds: PCM16 samples, which may loop or go on to another sound. */
#include "packager/formats/sound.h"

#include "base/path.h"
#include "packager/formats/bytes.h"
#include "packager/formats/loop_points.h"
#include "packager/types/footer.h"
#include "packager/types/type.h"

#include <inttypes.h>

static void add_settings(const kp_build_input *input, kp_digest *digest)
{
    const kp_recipe *recipe = &input->recipe;
    uint64_t options[] = {recipe->loop, recipe->loop_points, recipe->range[0], recipe->range[1]};
    KP_DIGEST_VALUE(digest, options);
    if (recipe->next)
        kp_digest_add_string(digest, recipe->next);
}

static uint64_t guid_of_next(const kp_recipe *recipe)
{
    kp_buffer name = {0};
    kp_append_string(&name, recipe->next + strspn(recipe->next, "/"));
    kp_path_tidy(name.data);
    uint64_t guid = kea_name_guid(name.data);
    kp_buffer_free(&name);
    return guid;
}

/* Counts the loop from the first of the `count` frames that are kept. */
static bool store_loop(const kp_build_input *input, kp_loop loop, uint64_t count,
                       unsigned char *info, kp_diag *diag)
{
    const kp_recipe *recipe = &input->recipe;
    uint64_t first = recipe->range[0], end = first + count;
    if (recipe->next) {
        kp_fail(diag, KP_IN(input->path), "the sound has a loop, so it cannot go on to '%s'",
                recipe->next);
        return kp_cure(diag, "drop its `next`, or give it `loop_points = false`");
    }
    if (!loop.end || (loop.may_overshoot && !recipe->range[1] && loop.end == end + 1))
        loop.end = end;
    if (loop.start < first || loop.start >= loop.end || loop.end > end) {
        kp_fail(diag, KP_IN(input->path),
                "the loop from sample %" PRIu64 " to %" PRIu64 " does not fit %s, from %" PRIu64
                " to %" PRIu64,
                loop.start, loop.end, recipe->given & KP_GIVES_RANGE ? "`range`" : "the sound",
                first, end);
        return kp_cure(diag, KP_LOOP_CURE);
    }
    /* A loop of the whole sound is one that every reader knows. */
    bool is_part = loop.start > first || loop.end < end;
    kp_store32(info + KEA_INFO_FLAGS, KEA_INFO_LOOPS | (is_part ? KEA_INFO_LOOP_POINTS : 0));
    if (is_part) {
        kp_store32(info + KEA_INFO_LOOP_START, loop.start - first);
        kp_store32(info + KEA_INFO_LOOP_END, loop.end - first);
    }
    return true;
}

typedef struct measure {
    kp_sound sound;
    uint64_t frames; /* 0 if the bytes are no sound */
} measure;

static measure measure_sound(const char *path, const kp_buffer *bytes)
{
    measure m = {0};
    kp_buffer samples = {0};
    kp_diag ignored = {0};
    if (kp_decode_sound(path, bytes->data, bytes->size, (const uint64_t[2]){0}, &m.sound, &samples,
                        &ignored))
        m.frames = samples.size / sizeof(int16_t) / m.sound.channels;
    kp_diag_free(&ignored);
    kp_buffer_free(&samples);
    return m;
}

static uint64_t resample(uint64_t frames, measure from, measure to)
{
    return (uint64_t)((double)frames * to.sound.rate / from.sound.rate + 0.5);
}

/* Encoders drop a `smpl` chunk, and copy comments unchanged to another rate. So the marks of the
 * source count, unless the cooker has changed the sound's length. `loop` has the output's. */
static bool carry_loop(const kp_build_input *input, const kp_buffer *source,
                       const kp_buffer *output, kp_loop *loop, kp_diag *diag)
{
    const char *path = input->uncooked.path_of(input->uncooked.context, input->source);
    measure from = source->size ? measure_sound(path, source) : (measure){0};
    kp_loop marked = {0};
    if (from.frames &&
        !kp_read_loop(path, source->data, source->size, from.sound.rate, &marked, diag))
        return false;
    if (!marked.is_marked)
        return true;
    measure to = measure_sound(input->path, output);
    uint64_t frames = resample(from.frames, from, to);
    if (frames > to.frames + 1 || frames + 1 < to.frames) {
        if (loop->is_marked)
            return true;
        kp_fail(diag, KP_IN(path), "the cooker changed the sound's length, and dropped its loop");
        return kp_cure(diag, "make the cooker mark the loop, or set `loop_points = false`");
    }
    bool ends_last =
        marked.end == from.frames || (marked.may_overshoot && marked.end == from.frames + 1);
    *loop = (kp_loop){true, resample(marked.start, from, to),
                      ends_last ? to.frames : resample(marked.end, from, to), true};
    return true;
}

static bool find_loop(const kp_build_input *input, const kp_buffer *bytes, uint32_t rate,
                      kp_loop *loop, kp_diag *diag)
{
    const kp_import_files *uncooked = &input->uncooked;
    kp_buffer source = {0};
    bool ok =
        kp_read_loop(input->path, bytes->data, bytes->size, rate, loop, diag) &&
        (!uncooked->read || (uncooked->read(uncooked->context, input->source, &source, diag) &&
                             carry_loop(input, &source, bytes, loop, diag)));
    kp_buffer_free(&source);
    return ok;
}

static bool build(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out,
                  kp_diag *diag)
{
    (void)scratch;
    const kp_recipe *recipe = &input->recipe;
    kp_buffer bytes = {0};
    kp_sound sound = {0};
    kp_loop loop = {0};
    bool ok = kp_read_input(input, &bytes, diag) &&
              kp_decode_sound(input->path, kp_buffer_text(&bytes), bytes.size, recipe->range,
                              &sound, &out->bytes, diag) &&
              (!recipe->loop_points || find_loop(input, &bytes, sound.rate, &loop, diag));
    kp_buffer_free(&bytes);
    kp_store32(out->info + KEA_INFO_FLAGS, recipe->loop ? KEA_INFO_LOOPS : 0);
    kp_store32(out->info + KEA_INFO_RATE, sound.rate);
    kp_store32(out->info + KEA_INFO_CHANNELS, sound.channels);
    kp_store64(out->info + KEA_INFO_FIRST_FRAME, recipe->range[0]);
    if (recipe->next) {
        kp_store32(out->info + KEA_INFO_FLAGS, KEA_INFO_GOES_ON);
        kp_store64(out->info + KEA_INFO_NEXT, guid_of_next(recipe));
    }
    return ok && (!loop.is_marked ||
                  store_loop(input, loop, out->bytes.size / sizeof(int16_t) / sound.channels,
                             out->info, diag));
}

static void add_references(const kp_build_input *input, kp_type_references *out)
{
    const kp_recipe *recipe = &input->recipe;
    if (recipe->next)
        KP_PUSH(out, (kp_type_reference){recipe->next, guid_of_next(recipe), recipe->place,
                                         KEA_TYPE_SOUND, "goes on to"});
}

static bool verify(const kea_pack *pack, const kea_asset *sound)
{
    kea_sound_info info;
    if (kea_get_sound_info(pack, sound, &info) != KEA_OK || info.rate == 0)
        return false;
    if (info.end != KEA_SOUND_GOES_ON)
        return info.next == 0;
    return info.next == sound->guid || kp_is_accounted_for(pack, sound, info.next);
}

const kp_asset_type kp_sound_type = {
    .number = KEA_TYPE_SOUND,
    .name = "sound",
    .is_importable = true,
    .has_info = true,
    .fields = KP_GIVES_RANGE | KP_GIVES_LOOP | KP_GIVES_LOOP_POINTS | KP_GIVES_NEXT,
    .libraries = (const char *const[]){"libsndfile", "libogg", "libvorbis", "libopus", "libFLAC",
                                       "libmpg123", NULL},
    .settings = add_settings,
    .build = build,
    .references = add_references,
    .verify = verify,
};
