#include "packager/formats/sound.h"

#include "base/text.h"
#include "base/threads.h"
#include "packager/formats/bytes.h"
#include "packager/formats/sound_framing.h"

#include <inttypes.h>
#include <math.h>
#include <sndfile.h>

static const char unknown_format[] = "is not a WAV, Ogg or FLAC file";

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

static bool starts_with(const void *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

/* Before libsndfile sees the file: it leaks on a damaged Ogg, and would parse many more formats. */
static const char *fault_at_sight(const void *bytes, size_t size)
{
    static const char *const marks[] = {"RIFF", "RIFX", "fLaC", "ID3"};
    if (starts_with(bytes, size, "OggS"))
        return kp_ogg_fault(bytes, size);
    for (size_t i = 0; i < KP_COUNT(marks); i++)
        if (starts_with(bytes, size, marks[i]))
            return NULL;
    return unknown_format;
}

static const char *fault_of(const SF_INFO *info, const void *bytes, size_t size)
{
    int format = info->format & SF_FORMAT_TYPEMASK;
    if (format == SF_FORMAT_WAV || format == SF_FORMAT_WAVEX)
        return kp_wav_fault(bytes, size);
    if (format == SF_FORMAT_OGG)
        return starts_with(bytes, size, "OggS") ? NULL : "is damaged";
    return format == SF_FORMAT_FLAC ? NULL : unknown_format;
}

static bool decode(const char *path, SNDFILE *file, const SF_INFO *info, const uint64_t range[2],
                   kp_buffer *samples, kp_diag *diag)
{
    if (info->frames == SF_COUNT_MAX)
        return fail_sound(path, "does not say how long it is", diag);
    uint64_t length = (uint64_t)info->frames, end = range[1] ? range[1] : length;
    if (end > length || (range[0] && range[0] >= end)) {
        kp_fail(diag, KP_IN(path), "`range` does not fit the sound, which has %" PRIu64 " samples",
                length);
        return kp_cure(diag, "count them from 0, and once for all the channels");
    }
    if (end > KP_LARGEST_DECODED_SOUND / 2 / (uint64_t)info->channels) {
        kp_fail(diag, KP_IN(path), "decoded, the sound is past the limit of %s",
                kp_format_size(KP_LARGEST_DECODED_SOUND).text);
        return kp_cure(diag, "import it without a `type`, and let the game stream it");
    }
    return read_range(file, (size_t)info->channels, range[0], end, samples) == end ||
           fail_sound(path, "is cut off or damaged", diag);
}

bool kp_decode_sound(const char *path, const void *bytes, size_t size, const uint64_t range[2],
                     kp_sound *sound, kp_buffer *samples, kp_diag *diag)
{
    const char *fault = fault_at_sight(bytes, size);
    if (fault)
        return fail_sound(path, fault, diag);
    source from = {bytes, (sf_count_t)size};
    SF_INFO info = {0};
    SNDFILE *file = open_sound(path, &from, &info, diag);
    if (!file)
        return false;
    *sound = (kp_sound){(uint32_t)info.samplerate, (uint32_t)info.channels};
    fault = fault_of(&info, bytes, size);
    bool ok =
        fault ? fail_sound(path, fault, diag) : decode(path, file, &info, range, samples, diag);
    sf_close(file);
    return ok;
}
