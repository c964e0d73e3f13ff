#include "mapparse/window.h"
#include "base/search.h"

#include <string.h>

enum { LONGEST_NAME = 4096, BLOCK = 256 * 1024 };

static bool read_quietly(const kp_input *input, uint64_t offset, void *bytes, size_t size)
{
    kp_diag ignored = {0};
    bool ok = kp_input_read_at(input, offset, bytes, size, &ignored);
    kp_diag_free(&ignored);
    return ok;
}

bool kp_window_has(kp_window *window, uint64_t offset, uint64_t size)
{
    if (size > 0 && (offset > window->extent.size || size > window->extent.size - offset))
        window->damaged = true;
    return !window->damaged;
}

static unsigned char byte_at(kp_window *window, uint64_t offset)
{
    if (!kp_window_has(window, offset, 1))
        return 0;
    if (offset < window->cached.offset || offset - window->cached.offset >= window->cached.size) {
        uint64_t left = window->extent.size - offset;
        size_t size = left < sizeof window->cache ? (size_t)left : sizeof window->cache;
        window->cached = (kp_extent){offset, size};
        window->damaged =
            !read_quietly(window->input, window->extent.offset + offset, window->cache, size);
    }
    return window->damaged ? 0 : window->cache[offset - window->cached.offset];
}

uint64_t kp_window_number(kp_window *window, uint64_t offset, unsigned width)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < width; i++)
        number |= (uint64_t)byte_at(window, offset + i)
                  << 8 * (window->big_endian ? width - 1 - i : i);
    return number;
}

const char *kp_window_name(kp_window *window, uint64_t offset, uint64_t limit, kp_arena *arena)
{
    size_t length = 0;
    char name[LONGEST_NAME];
    while (length < limit && length < sizeof name &&
           (name[length] = (char)byte_at(window, offset + length)))
        length++;
    window->damaged = window->damaged || length == sizeof name;
    return length > 0 ? kp_arena_slice(arena, name, length) : "";
}

bool kp_extent_mentions(const kp_input *input, kp_extent extent, const char *text)
{
    size_t length = strlen(text), capacity = BLOCK + length;
    char *block = kp_alloc(capacity, 1);
    bool found = false;
    for (uint64_t done = 0; !found && done < extent.size; done += BLOCK) {
        size_t size = extent.size - done < capacity ? (size_t)(extent.size - done) : capacity;
        if (!read_quietly(input, extent.offset + done, block, size))
            break;
        found = kp_find_bytes(block, size, text, length) != NULL;
    }
    free(block);
    return found;
}
