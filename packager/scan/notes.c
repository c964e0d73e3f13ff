#include "packager/scan/notes.h"

#include "packager/action/notes.h"
#include "packager/project/selector_index.h"

static void put_selector(kp_buffer *note, const kp_selector *selector)
{
    kp_put_text(note, selector->text);
    kp_put_place(note, selector->place);
    kp_put_text(note, selector->glob ? selector->glob->pattern : NULL);
    kp_put_number(note, selector->type);
    kp_put_number(note, selector->takes_back);
    kp_put_number(note, selector->optional);
    kp_put_tags(note, &selector->tags);
}

void kp_put_references(kp_buffer *note, const kp_references *references)
{
    KP_EACH (reference, references) {
        kp_put_number(note, reference->kind);
        kp_put_place(note, reference->place);
        kp_put_text(note, reference->within);
        kp_put_texts(note, &reference->names);
        kp_put_number(note, reference->selection.count);
        KP_EACH (selector, &reference->selection)
            put_selector(note, selector);
    }
}

static void get_selector(kp_note_reader *reader, kp_selector *selector)
{
    selector->text = kp_get_text(reader);
    selector->place = kp_get_place(reader);
    const char *pattern = kp_get_text(reader);
    kp_diag unused = {0}; /* It compiled before. */
    if (pattern)
        selector->glob = kp_compile_glob(reader->arena, pattern, selector->place, &unused);
    selector->type = kp_get_number(reader);
    selector->takes_back = kp_get_number(reader);
    selector->optional = kp_get_number(reader);
    selector->tags = kp_get_tags(reader);
}

void kp_get_references(const kp_result *result, kp_arena *arena, kp_references *out)
{
    for (kp_note_reader reader = {result->note, arena};
         reader.at < result->note + result->note_size;) {
        kp_reference reference = {.kind = (kp_reference_kind)kp_get_number(&reader)};
        reference.place = kp_get_place(&reader);
        reference.within = kp_get_text(&reader);
        reference.names = kp_get_texts(&reader);
        KP_GET_COUNT(&reader, &reference.selection);
        KP_EACH (selector, &reference.selection)
            get_selector(&reader, selector);
        reference.selection.index = kp_index_selection(&reference.selection, arena);
        KP_PUSH(out, reference);
    }
}
