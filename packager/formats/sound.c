#include "packager/formats/sound.h"

#include "base/text.h"
#include "base/threads.h"
#include "packager/formats/bytes.h"
#include "packager/formats/sound_framing.h"

#include <inttypes.h>
#include <math.h>
#include <sndfile.h>

typedef struct source {
    const char *bytes;
    sf_count_t size, at;
} source;

static sf_count_t get_size(void *context)
{
    return ((source *)context)->size;
}

static sf_count_t tell(void *context)
{
    return ((source *)context)->at;
}

static sf_count_t seek(sf_count_t offset, int whence, void *context)
{
    source *from = context;
    sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? from->at : from->size;
    if (offset < -base || offset > SF_COUNT_MAX - base)
        return -1;
    return from->at = base + offset;
}

static sf_count_t read_bytes(void *out, sf_count_t count, void *context)
{
    source *from = context;
    count = count < from->size - from->at ? count : from->size - from->at;
    if (count <= 0)
        return 0;
    memcpy(out, from->bytes + from->at, (size_t)count);
    from->at += count;
    return count;
}

static SNDFILE *open_sound(const char *path, source *from, SF_INFO *info, kp_diag *diag)
{
    /* libsndfile keeps the reason for a failed open in a global. */
    kp_mutex *opening = kp_library_mutex();
    SF_VIRTUAL_IO io = {get_size, seek, read_bytes, NULL, tell};
    kp_enter(opening);
    SNDFILE *file = sf_open_virtual(&io, SFM_READ, info, from);
    if (!file) {
        kp_fail(diag, KP_IN(path), "cannot read this as a WAV, Ogg or FLAC sound: %s",
                sf_strerror(NULL));
        kp_cure(diag, "export it again, or import it without a `type`");
    }
    kp_leave(opening);
    return file;
}

/* Through floats: asked for 16 bits, libsndfile wraps a loud Vorbis sample round to the other
 * sign, and does not scale a float WAV. */
static void append_samples(kp_buffer *out, const float *samples, size_t count)
{
    unsigned char *at = (unsigned char *)kp_extend(out, count * 2);
    for (size_t i = 0; i < count; i++) {
        float scaled = isnan(samples[i]) ? 0 : fminf(fmaxf(samples[i] * 32768, -32768), 32767);
        kp_store_bytes(at + i * 2, (uint64_t)lrintf(scaled), 2);
    }
}

/* Reads from the start, since seeking in a compressed file need not be exact. Returns how far. */
static uint64_t read_range(SNDFILE *file, size_t channels, uint64_t first, uint64_t end,
                           kp_buffer *out)
{
    enum { ROOM = 16384 };
    float samples[ROOM];
    uint64_t at = 0;
    while (at < end) {
        uint64_t wanted = (at < first ? first : end) - at;
        sf_count_t got = sf_readf_float(
            file, samples, (sf_count_t)(wanted < ROOM / channels ? wanted : ROOM / channels));
        if (got <= 0 || sf_error(file))
            break;
        if (at >= first)
            append_samples(out, samples, (size_t)got * channels);
        at += (uint64_t)got;
    }
    return at;
}

static bool fail_sound(const char *path, const char *fault, kp_diag *diag)
{
    kp_fail(diag, KP_IN(path), "the sound %s", fault);
    return kp_cure(diag, "export it again, or import it without a `type`");
}

/* By the number of channels: the speakers that a game takes them for, which are FLAC's. */
static const struct layout {
    uint32_t speakers, with_sides; /* a single pair of surrounds goes by either name */
    unsigned char in_vorbis[8];    /* where Vorbis keeps each channel */
} layouts[] = {
    [2] = {0x3, 0x3, {0, 1}},
    [3] = {0x7, 0x7, {0, 2, 1}},
    [4] = {0x33, 0x603, {0, 1, 2, 3}},
    [5] = {0x37, 0x607, {0, 2, 1, 3, 4}},
    [6] = {0x3f, 0x60f, {0, 2, 1, 5, 3, 4}},
    [7] = {0x70f, 0x70f, {0, 2, 1, 6, 5, 3, 4}},
    [8] = {0x63f, 0x63f, {0, 2, 1, 7, 5, 6, 3, 4}},
};

static void arrange_channels(const char *path, const kp_framing *framing, size_t channels,
                             char *samples, size_t size, kp_diag *diag)
{
    if (channels < 2 || channels >= KP_COUNT(layouts))
        return;
    const struct layout *layout = &layouts[channels];
    if (framing->speakers && framing->speakers != layout->speakers &&
        framing->speakers != layout->with_sides) {
        kp_warn(diag, KP_IN(path),
                "the sound's channel mask is 0x%x, but a game takes %zu channels for 0x%x",
                framing->speakers, channels, layout->speakers);
        kp_set_cure(diag, "export it for the usual speakers, or import it without a `type`");
    }
    for (size_t at = 0; framing->has_vorbis_order && channels > 2 && at < size;
         at += 2 * channels) {
        int16_t frame[KP_COUNT(layout->in_vorbis)];
        memcpy(frame, samples + at, 2 * channels);
        for (size_t i = 0; i < channels; i++)
            memcpy(samples + at + 2 * i, &frame[layout->in_vorbis[i]], 2);
    }
}

static bool fail_range(const char *path, uint64_t length, kp_diag *diag)
{
    kp_fail(diag, KP_IN(path), "`range` does not fit the sound, which has %" PRIu64 " samples",
            length);
    return kp_cure(diag, "count them from 0, and once for all the channels");
}

static bool fail_limit(const char *path, kp_diag *diag)
{
    kp_fail(diag, KP_IN(path), "decoded, the sound is past the limit of %s",
            kp_format_size(KP_LARGEST_DECODED_SOUND).text);
    return kp_cure(diag, "import it without a `type`, and let the game stream it");
}

static bool fits(const uint64_t range[2], uint64_t length)
{
    return range[1] <= length && (!range[0] || range[0] < (range[1] ? range[1] : length));
}

static bool decode(const char *path, SNDFILE *file, const SF_INFO *info, const uint64_t range[2],
                   kp_buffer *samples, kp_diag *diag)
{
    size_t channels = (size_t)info->channels;
    uint64_t length = (uint64_t)info->frames, most = KP_LARGEST_DECODED_SOUND / 2 / channels;
    /* A FLAC that was written to a pipe does not say how long it is. */
    bool is_stated = info->frames != SF_COUNT_MAX;
    if (is_stated && !fits(range, length))
        return fail_range(path, length, diag);
    uint64_t end = range[1] ? range[1] : is_stated ? length : most;
    if (end > most)
        return fail_limit(path, diag);
    uint64_t reached = read_range(file, channels, range[0], end, samples);
    if (reached < end && (is_stated || sf_error(file)))
        return fail_sound(path, "is cut off or damaged", diag);
    if (!fits(range, reached))
        return fail_range(path, reached, diag);
    if (range[1] || !read_range(file, channels, 1, 1, NULL))
        return true;
    return is_stated ? fail_sound(path, "is longer than its header states", diag)
                     : fail_limit(path, diag);
}

static bool decode_framed(const char *path, const kp_framing *framing, const uint64_t range[2],
                          kp_sound *sound, kp_buffer *samples, kp_diag *diag)
{
    source from = {framing->bytes.data, (sf_count_t)framing->bytes.size};
    SF_INFO info = {0};
    SNDFILE *file = open_sound(path, &from, &info, diag);
    if (!file)
        return false;
    *sound = (kp_sound){(uint32_t)info.samplerate, (uint32_t)info.channels};
    if (framing->frames)
        info.frames = (sf_count_t)framing->frames;
    size_t start = samples->size;
    bool ok = decode(path, file, &info, range, samples, diag);
    sf_close(file);
    if (ok && samples->size > start)
        arrange_channels(path, framing, sound->channels, samples->data + start,
                         samples->size - start, diag);
    return ok;
}

bool kp_decode_sound(const char *path, const void *bytes, size_t size, const uint64_t range[2],
                     kp_sound *sound, kp_buffer *samples, kp_diag *diag)
{
    /* Before libsndfile sees the file: it leaks on a damaged Ogg, and parses many more formats. */
    kp_framing framing = {0};
    const char *fault = kp_read_framing(bytes, size, &framing);
    bool ok = fault ? fail_sound(path, fault, diag)
                    : decode_framed(path, &framing, range, sound, samples, diag);
    if (ok && framing.doubt) {
        kp_warn(diag, KP_IN(path), "the sound %s", framing.doubt);
        kp_set_cure(diag, "export it again");
    }
    kp_free_framing(&framing);
    return ok;
}
