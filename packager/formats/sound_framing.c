#include "packager/formats/sound_framing.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char cut_off[] = "is cut off", damaged[] = "is damaged";

static bool has_mark(const unsigned char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static uint32_t number_at(const unsigned char *at, size_t size, bool is_big_endian)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | at[is_big_endian ? i : size - 1 - i];
    return number;
}

uint32_t kp_word_at(const unsigned char *at, bool is_big_endian)
{
    return number_at(at, 4, is_big_endian);
}

enum { RIFF_HEADER = 12, CHUNK_HEADER = 8 };

/* Whether what lies at `at` may follow a WAV's samples: the end, a tag or a chunk of notes. */
static bool ends_samples(const unsigned char *bytes, size_t size, size_t at)
{
    if (at >= size)
        return true;
    const unsigned char *rest = bytes + at;
    size_t left = size - at;
    if (has_mark(rest, left, "ID3") || has_mark(rest, left, "TAG") ||
        has_mark(rest, left, "APETAGEX"))
        return true;
    if (left < CHUNK_HEADER || has_mark(rest, left, "data") || has_mark(rest, left, "RIFF"))
        return false;
    for (size_t i = 0; i < 4; i++)
        if (rest[i] < ' ' || rest[i] > '~')
            return false;
    return kp_word_at(rest + 4, bytes[3] == 'X') <= left;
}

static bool is_padding(const unsigned char *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return size <= 1;
}

static const char *read_wav_data(unsigned char *bytes, size_t size, size_t start, kp_framing *out)
{
    /* A program that writes to a pipe cannot know the length, and gives 0, or about 2 or 4 GiB. */
    enum { UNKNOWN_LENGTH = 0x7fff0000 };
    size_t length = kp_word_at(bytes + start - 4, bytes[3] == 'X'), end = start + length;
    if (length > size - start)
        return length < UNKNOWN_LENGTH ? cut_off : NULL;
    if (ends_samples(bytes, size, end) || ends_samples(bytes, size, end + length % 2))
        return NULL;
    if (!length)
        for (size_t i = 0; i < 4; i++)
            bytes[start - 4 + (bytes[3] == 'X' ? 3 - i : i)] =
                (unsigned char)((size - start) >> 8 * i);
    else if (!is_padding(bytes + end, size - end))
        out->doubt = "goes on past the length that its header states, and the rest is left out";
    return NULL;
}

static void read_wav_format(const unsigned char *format, size_t size, bool is_big_endian,
                            kp_framing *out)
{
    enum { CHANNELS = 2, FRAME_SIZE = 12, BITS = 14, MASK = 20, SUBFORMAT = 24 };
    enum { INTEGERS = 1, FLOATS = 3, EXTENSIBLE = 0xfffe };
    if (size < BITS + 2)
        return;
    uint32_t kind = number_at(format, 2, is_big_endian);
    if (kind == EXTENSIBLE && size >= SUBFORMAT + 4) {
        out->speakers = kp_word_at(format + MASK, is_big_endian);
        kind = kp_word_at(format + SUBFORMAT, is_big_endian);
    }
    uint32_t frame_size = number_at(format + CHANNELS, 2, is_big_endian) *
                          ((number_at(format + BITS, 2, is_big_endian) + 7) / 8);
    if ((kind == INTEGERS || kind == FLOATS) &&
        frame_size != number_at(format + FRAME_SIZE, 2, is_big_endian))
        out->doubt = "states a block size that does not suit its channels and bits";
}

static const char *read_wav(unsigned char *bytes, size_t size, kp_framing *out)
{
    bool has_data = false;
    out->is_big_endian = bytes[3] == 'X';
    for (uint64_t at = RIFF_HEADER; at + CHUNK_HEADER <= size;) {
        uint64_t start = at + CHUNK_HEADER;
        if (!has_data && memcmp(bytes + at, "data", 4) == 0) {
            const char *fault = read_wav_data(bytes, size, start, out);
            if (fault)
                return fault;
            has_data = true;
        }
        uint64_t length = kp_word_at(bytes + at + 4, out->is_big_endian);
        if (!has_data && memcmp(bytes + at, "fmt ", 4) == 0 && length <= size - start)
            read_wav_format(bytes + start, length, out->is_big_endian, out);
        if (!out->sampler.size && memcmp(bytes + at, "smpl", 4) == 0)
            kp_append(&out->sampler, bytes + start, length < size - start ? length : size - start);
        at = start + length;
        /* Some programs leave out the byte that pads a chunk. */
        at += length % 2 && !(at < size && has_mark(bytes + at, size - at, "smpl"));
    }
    return has_data ? NULL : "is cut off or damaged";
}

/* The block holds the encoder's name, a count and the comments. Each text follows its length. */
static void read_comments(const unsigned char *block, size_t size, kp_framing *out)
{
    uint64_t at = size < 4 ? 0 : 8 + (uint64_t)kp_word_at(block, false);
    uint32_t count = at && at <= size ? kp_word_at(block + at - 4, false) : 0;
    for (; count && at + 4 <= size; count--) {
        size_t length = kp_word_at(block + at, false);
        if (length <= size - at - 4)
            KP_PUSH(&out->comments,
                    kp_arena_slice(&out->arena, (const char *)block + at + 4, length));
        at += 4 + (uint64_t)length;
    }
}

static uint32_t speakers_in_comments(const kp_strings *comments)
{
    static const char key[] = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=";
    KP_EACH (comment, comments)
        if (kp_compare_folded(*comment, key, strlen(key)) == 0)
            return (uint32_t)strtoul(*comment + strlen(key), NULL, 16);
    return 0;
}

static const char *read_flac(unsigned char *bytes, size_t size, kp_framing *out)
{
    enum { STREAM_INFO = 0, COMMENTS = 4, LAST_BLOCK = 0x80, FRAMES = 13 };
    for (size_t at = 4, length; at + 4 <= size; at += 4 + length) {
        unsigned char kind = bytes[at] % LAST_BLOCK, *block = bytes + at + 4;
        length = number_at(bytes + at + 1, 3, true);
        if (length > size - at - 4)
            break;
        if (kind == STREAM_INFO && length >= FRAMES + 5) {
            out->frames =
                (uint64_t)(block[FRAMES] & 15) << 32 | kp_word_at(block + FRAMES + 1, true);
            block[FRAMES] &= 0xf0;
            memset(block + FRAMES + 1, 0, 4);
        } else if (kind == COMMENTS) {
            read_comments(block, length, out);
            out->speakers = speakers_in_comments(&out->comments);
        }
        if (bytes[at] & LAST_BLOCK)
            return NULL;
    }
    return cut_off;
}

enum { PAGE_FLAGS = 5, PAGE_STREAM = 14, PAGE_NUMBER = 18, PAGE_CRC = 22, PAGE_HEADER = 27 };
enum { FIRST_PAGE = 2, LAST_PAGE = 4 };

static void fill_crc_table(uint32_t table[256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte << 24;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc >> 31 ? 0x04c11db7 : 0);
        table[byte] = crc;
    }
}

static bool is_intact(const unsigned char *page, size_t size, const uint32_t table[256])
{
    uint32_t crc = 0;
    for (size_t i = 0; i < size; i++)
        crc = crc << 8 ^ table[crc >> 24 ^ (i >= PAGE_CRC && i < PAGE_CRC + 4 ? 0 : page[i])];
    return crc == kp_word_at(page + PAGE_CRC, false);
}

/* 0 if it is longer than `left`. */
static size_t page_size(const unsigned char *page, size_t left)
{
    if (left < PAGE_HEADER || left - PAGE_HEADER < page[PAGE_HEADER - 1])
        return 0;
    size_t size = PAGE_HEADER;
    for (size_t i = 0; i < page[PAGE_HEADER - 1]; i++)
        size += 1 + (size_t)page[PAGE_HEADER + i];
    return size <= left ? size : 0;
}

static bool starts_audio(const unsigned char *page, size_t size, kp_framing *out)
{
    enum { OPUS_MAPPING = 18, AS_VORBIS = 1 };
    size_t header = PAGE_HEADER + (size_t)page[PAGE_HEADER - 1];
    const unsigned char *packet = page + header;
    size -= header;
    bool is_vorbis = has_mark(packet, size, "\1vorbis");
    bool is_opus = has_mark(packet, size, "OpusHead") && size > OPUS_MAPPING;
    out->is_opus |= is_opus;
    out->has_vorbis_order |= is_vorbis || (is_opus && packet[OPUS_MAPPING] == AS_VORBIS);
    return is_vorbis || is_opus || has_mark(packet, size, "\177FLAC") ||
           has_mark(packet, size, "Speex");
}

/* They are the second packet of the stream, after a prefix that depends on the codec. A packet ends
 * at a segment that is not full, and may span pages. */
static void read_ogg_comments(kp_framing *out)
{
    enum { FULL_SEGMENT = 255 };
    const unsigned char *page = (const unsigned char *)out->bytes.data,
                        *end = page + out->bytes.size;
    kp_buffer packet = {0};
    for (size_t number = 0; page < end && number < 2;
         page += page_size(page, (size_t)(end - page))) {
        const unsigned char *lengths = page + PAGE_HEADER, *segment = lengths + lengths[-1];
        for (size_t i = 0; i < lengths[-1]; segment += lengths[i++]) {
            if (number == 1)
                kp_append(&packet, segment, lengths[i]);
            number += lengths[i] < FULL_SEGMENT;
        }
    }
    const unsigned char *bytes = (const unsigned char *)kp_buffer_text(&packet);
    const char *mark = out->is_opus ? "OpusTags" : "\3vorbis";
    if (has_mark(bytes, packet.size, mark))
        read_comments(bytes + strlen(mark), packet.size - strlen(mark), out);
    kp_buffer_free(&packet);
}

/* Keeps the pages of the one audio stream, and leaves out a skeleton, a picture or lyrics. */
static const char *read_ogg(const unsigned char *bytes, size_t size, kp_framing *out)
{
    uint32_t table[256], number = 0;
    fill_crc_table(table);
    const unsigned char *first = NULL;
    bool has_ended = false;
    for (size_t at = 0, length; at < size; at += length) {
        const unsigned char *page = bytes + at;
        if (has_ended && !has_mark(page, size - at, "OggS"))
            break; /* such as an ID3 tag */
        length = page_size(page, size - at);
        if (!length)
            return cut_off;
        if (!is_intact(page, length, table))
            return damaged;
        if ((page[PAGE_FLAGS] & FIRST_PAGE) && starts_audio(page, length, out)) {
            if (first)
                return "holds more than one stream of audio";
            first = page;
        }
        if (!first || memcmp(page + PAGE_STREAM, first + PAGE_STREAM, 4) != 0)
            continue;
        if (kp_word_at(page + PAGE_NUMBER, false) != number++)
            return damaged;
        has_ended |= (page[PAGE_FLAGS] & LAST_PAGE) != 0;
        kp_append(&out->bytes, page, length);
    }
    if (has_ended)
        read_ogg_comments(out);
    return has_ended ? NULL : first ? cut_off : "holds no stream of audio";
}

/* 0 if the file starts with no whole ID3 tag. */
static size_t tag_size(const unsigned char *bytes, size_t size)
{
    enum { FLAGS = 5, LENGTH = 6, HEADER = 10, HAS_FOOTER = 16 };
    if (size < HEADER || !has_mark(bytes, size, "ID3"))
        return 0;
    size_t length = 0;
    for (size_t i = LENGTH; i < HEADER; i++)
        length = length << 7 | (bytes[i] & 127);
    length += bytes[FLAGS] & HAS_FOOTER ? 2 * HEADER : HEADER;
    return length <= size ? length : 0;
}

const char *kp_read_framing(const unsigned char *bytes, size_t size, kp_framing *out)
{
    for (size_t tag; (tag = tag_size(bytes, size)); size -= tag)
        bytes += tag;
    if (has_mark(bytes, size, "OggS"))
        return read_ogg(bytes, size, out);
    bool is_wav = (has_mark(bytes, size, "RIFF") || has_mark(bytes, size, "RIFX")) &&
                  size >= RIFF_HEADER && memcmp(bytes + CHUNK_HEADER, "WAVE", 4) == 0;
    if (!is_wav && !has_mark(bytes, size, "fLaC"))
        return "is not a WAV, Ogg or FLAC file";
    unsigned char *copy = memcpy(kp_extend(&out->bytes, size), bytes, size);
    return is_wav ? read_wav(copy, size, out) : read_flac(copy, size, out);
}

void kp_free_framing(kp_framing *framing)
{
    kp_buffer_free(&framing->bytes);
    kp_buffer_free(&framing->sampler);
    free(framing->comments.items);
    kp_arena_free(&framing->arena);
}
