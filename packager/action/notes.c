#include "packager/action/notes.h"

#include <string.h>

/* Seven bits to a byte, lowest first. */
void kp_put_number(kp_buffer *note, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        kp_append_char(note, (char)(number | 0x80));
    kp_append_char(note, (char)number);
}

void kp_put_text(kp_buffer *note, const char *text)
{
    kp_put_number(note, text != NULL);
    if (text)
        kp_append(note, text, strlen(text) + 1);
}

void kp_put_texts(kp_buffer *note, const kp_strings *texts)
{
    kp_put_number(note, texts->count);
    KP_EACH (text, texts)
        kp_put_text(note, *text);
}

void kp_put_place(kp_buffer *note, kp_place place)
{
    kp_put_text(note, place.file);
    kp_put_number(note, place.line);
}

void kp_put_tags(kp_buffer *note, const kp_tag_list *tags)
{
    kp_put_number(note, tags->count);
    KP_EACH (tag, tags) {
        kp_put_text(note, tag->key);
        kp_put_place(note, tag->place);
        kp_put_texts(note, &tag->values);
    }
}

uint32_t kp_get_number(kp_note_reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return (uint32_t)number;
    }
}

const char *kp_get_text(kp_note_reader *reader)
{
    const char *text = kp_get_number(reader) ? (const char *)reader->at : NULL;
    reader->at += text ? strlen(text) + 1 : 0;
    return text;
}

kp_strings kp_get_texts(kp_note_reader *reader)
{
    kp_strings texts = {0};
    KP_GET_COUNT(reader, &texts);
    KP_EACH (text, &texts)
        *text = kp_get_text(reader);
    return texts;
}

kp_place kp_get_place(kp_note_reader *reader)
{
    const char *file = kp_get_text(reader);
    return KP_AT(file, kp_get_number(reader));
}

kp_tag_list kp_get_tags(kp_note_reader *reader)
{
    kp_tag_list tags = {0};
    KP_GET_COUNT(reader, &tags);
    KP_EACH (tag, &tags) {
        tag->key = kp_get_text(reader);
        tag->place = kp_get_place(reader);
        tag->values = kp_get_texts(reader);
    }
    return tags;
}
