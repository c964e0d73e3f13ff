/* Numbers and texts in an action's note. Reading checks nothing, because the cache has tested the
 * note's checksum and its key shows that this very build wrote it. */
#pragma once

#include "base/buffer.h"
#include "packager/project/project.h"

void kp_put_number(kp_buffer *note, uint64_t number);
void kp_put_text(kp_buffer *note, const char *text); /* may be NULL */
void kp_put_texts(kp_buffer *note, const kp_strings *texts);
void kp_put_place(kp_buffer *note, kp_place place);
void kp_put_tags(kp_buffer *note, const kp_tag_list *tags);

/* What is read points into the note and the arena. */
typedef struct kp_note_reader {
    const unsigned char *at;
    kp_arena *arena;
} kp_note_reader;

uint32_t kp_get_number(kp_note_reader *reader);
const char *kp_get_text(kp_note_reader *reader);
kp_strings kp_get_texts(kp_note_reader *reader);
kp_place kp_get_place(kp_note_reader *reader);
kp_tag_list kp_get_tags(kp_note_reader *reader);

/* Reads a count, and makes room for as many items. */
#define KP_GET_COUNT(reader, array)                                                                \
    ((array)->count = kp_get_number(reader),                                                       \
     (array)->items = (array)->count ? kp_arena_alloc((reader)->arena, (array)->count,             \
                                                      sizeof(__typeof__(*(array)->items)))         \
                                     : NULL)
