#include "packager/formats/sound_framing.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const char cut_off[] = "is cut off", damaged[] = "is damaged";

static uint32_t word_at(const unsigned char *at, bool is_big_endian)
{
    uint32_t word = 0;
    for (size_t i = 0; i < 4; i++)
        word = word << 8 | at[is_big_endian ? i : 3 - i];
    return word;
}

const char *kp_wav_fault(const unsigned char *bytes, size_t size)
{
    /* A program that writes to a pipe cannot know the length, and gives about 2 or 4 GiB. */
    enum { FILE_HEADER = 12, CHUNK_HEADER = 8, UNKNOWN_LENGTH = 0x7fff0000 };
    for (uint64_t at = FILE_HEADER; at + CHUNK_HEADER <= size;) {
        uint64_t length = word_at(bytes + at + 4, bytes[3] == 'X');
        if (memcmp(bytes + at, "data", 4) == 0)
            return length < UNKNOWN_LENGTH && at + CHUNK_HEADER + length > size ? cut_off : NULL;
        at += CHUNK_HEADER + length + length % 2;
    }
    return "is cut off or damaged";
}

enum { PAGE_FLAGS = 5, PAGE_STREAM = 14, PAGE_NUMBER = 18, PAGE_CRC = 22, PAGE_HEADER = 27 };
enum { LAST_PAGE = 4 };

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
    return crc == word_at(page + PAGE_CRC, false);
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

const char *kp_ogg_fault(const unsigned char *bytes, size_t size)
{
    uint32_t table[256], number = 0;
    fill_crc_table(table);
    bool has_ended = false;
    for (size_t at = 0, length; at < size; at += length) {
        const unsigned char *page = bytes + at;
        if (has_ended && (size - at < 4 || memcmp(page, "OggS", 4) != 0))
            break; /* such as an ID3 tag */
        length = page_size(page, size - at);
        if (!length)
            return cut_off;
        if (!is_intact(page, length, table))
            return damaged;
        if (memcmp(page + PAGE_STREAM, bytes + PAGE_STREAM, 4) != 0 ||
            (has_ended && word_at(page + PAGE_NUMBER, false) == 0))
            return "holds more than one stream";
        if (word_at(page + PAGE_NUMBER, false) != number++)
            return damaged;
        has_ended |= (page[PAGE_FLAGS] & LAST_PAGE) != 0;
    }
    return has_ended ? NULL : cut_off;
}
