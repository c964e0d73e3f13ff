#include "base/arena.h"

#include "base/buffer.h"

#include <stdalign.h>
#include <string.h>

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 8 << 20 };

struct kp_arena_chunk {
    struct kp_arena_chunk *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void *take(kp_arena *arena, size_t size, size_t alignment)
{
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    struct kp_arena_chunk *chunk = arena->newest;
    if (!chunk || start > chunk->size || size > chunk->size - start) {
        size_t room = chunk ? chunk->size * 2 : FIRST_CHUNK;
        room = room > LARGEST_CHUNK ? LARGEST_CHUNK : room;
        room = room < size ? size : room;
        chunk = kp_alloc(1, room > SIZE_MAX / 2 ? SIZE_MAX / 2 : sizeof *chunk + room);
        chunk->older = arena->newest;
        chunk->size = room;
        arena->newest = chunk;
        start = 0;
    }
    arena->used = start + size;
    return chunk->bytes + start;
}

void *kp_arena_alloc(kp_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX; /* runs out of memory in the usual way */
    return take(arena, total, alignof(max_align_t));
}

void *kp_arena_copy(kp_arena *arena, const void *items, size_t count, size_t size)
{
    return count ? memcpy(kp_arena_alloc(arena, count, size), items, count * size) : NULL;
}

unsigned char *kp_arena_bytes(kp_arena *arena, size_t size)
{
    return take(arena, size, 1);
}

char *kp_arena_slice(kp_arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *kp_arena_string(kp_arena *arena, const char *text)
{
    return kp_arena_slice(arena, text, strlen(text));
}

char *kp_arena_join(kp_arena *arena, const char *start, size_t length, const char *rest)
{
    size_t rest_size = strlen(rest) + 1;
    char *joined = take(arena, length + rest_size, 1);
    memcpy(joined + length, rest, rest_size);
    return memcpy(joined, start, length);
}

char *kp_arena_format(kp_arena *arena, const char *format, ...)
{
    kp_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    kp_append_vformat(&text, format, arguments);
    va_end(arguments);
    char *copy = kp_arena_slice(arena, text.data, text.size);
    kp_buffer_free(&text);
    return copy;
}

void kp_arena_push(kp_arena *arena, kp_few_indices *list, uint32_t index)
{
    if (list->count >= list->capacity) {
        if (list->count > UINT32_MAX / 2)
            kp_run_out_of_memory();
        list->capacity = list->count < 2 ? 4 : list->count * 2;
        uint32_t *items = take(arena, list->capacity * sizeof index, alignof(uint32_t));
        list->items = list->count ? memcpy(items, list->items, list->count * sizeof index) : items;
    }
    list->items[list->count++] = index;
}

void kp_arena_free(kp_arena *arena)
{
    while (arena->newest) {
        struct kp_arena_chunk *chunk = arena->newest;
        arena->newest = chunk->older;
        free(chunk);
    }
    arena->used = 0;
}
