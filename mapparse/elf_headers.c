/* The two classes have the same fields, in nearly the same order, so offsets count in words. */
#include "mapparse/elf_headers.h"

enum { CLASS = 4, BYTE_ORDER_FIELD = 5, VERSION = 6, TYPE = 16, MACHINE = 18, ENTRY = 24 };
enum { CLASS_32 = 1, CLASS_64 = 2, LITTLE = 1, BIG = 2, MANY_SEGMENTS = 0xffff };

static uint64_t number(kp_elf *elf, uint64_t offset, unsigned width)
{
    return kp_window_number(&elf->file, offset, width);
}

static uint64_t word_at(kp_elf *elf, uint64_t start, uint64_t index)
{
    return number(elf, start + index * elf->word, elf->word);
}

bool kp_elf_identify(kp_elf *elf, const kp_input *input)
{
    *elf = (kp_elf){.file = {.input = input, .extent = {0, input->stamp.size}}};
    for (unsigned i = 0; i < sizeof KP_ELF_MAGIC - 1; i++)
        if (number(elf, i, 1) != (unsigned char)KP_ELF_MAGIC[i])
            return false;
    uint64_t width = number(elf, CLASS, 1), order = number(elf, BYTE_ORDER_FIELD, 1);
    elf->word = width == CLASS_64 ? 8 : 4;
    elf->file.big_endian = order == BIG;
    elf->type = (unsigned)number(elf, TYPE, 2);
    elf->machine = (unsigned)number(elf, MACHINE, 2);
    return (width == CLASS_32 || width == CLASS_64) && (order == LITTLE || order == BIG) &&
           number(elf, VERSION, 1) == 1 && kp_window_has(&elf->file, 0, elf->word == 8 ? 64 : 52);
}

static kp_elf_section section_at(kp_elf *elf, uint64_t at)
{
    kp_elf_section section = {.type = (uint32_t)number(elf, at + 4, 4)};
    section.flags = word_at(elf, at + 8, 0);
    section.address = word_at(elf, at + 8, 1);
    section.bytes.offset = word_at(elf, at + 8, 2);
    section.bytes.size = word_at(elf, at + 8, 3);
    section.link = (uint32_t)number(elf, at + 8 + 4 * (uint64_t)elf->word, 4);
    return section;
}

static kp_elf_segment segment_at(kp_elf *elf, uint64_t at)
{
    kp_elf_segment segment = {.type = (uint32_t)number(elf, at, 4)};
    segment.bytes.offset = word_at(elf, at, 1);
    segment.address = word_at(elf, at, 2);
    segment.bytes.size = word_at(elf, at, 4);
    return segment;
}

static bool has_table(kp_elf *elf, uint64_t start, uint64_t count, uint64_t entry_size)
{
    return count <= elf->file.extent.size / entry_size &&
           kp_window_has(&elf->file, start, count * entry_size);
}

bool kp_elf_read_tables(kp_elf *elf)
{
    uint64_t word = elf->word, segment_size = word == 8 ? 56 : 32, section_size = 16 + 6 * word;
    uint64_t segments = word_at(elf, ENTRY, 1), sections = word_at(elf, ENTRY, 2);
    uint64_t segment_count = segments ? number(elf, ENTRY + 3 * word + 8, 2) : 0;
    uint64_t section_count = sections ? number(elf, ENTRY + 3 * word + 12, 2) : 0;
    /* Counts that need more than 16 bits are in the first section's header. A tool that cut off
     * the table may have left its offset behind. */
    if (sections > 0 && sections < elf->file.extent.size &&
        section_size <= elf->file.extent.size - sections) {
        if (section_count == 0)
            section_count = section_at(elf, sections).bytes.size;
        if (segment_count == MANY_SEGMENTS)
            segment_count = number(elf, sections + 12 + 4 * word, 4);
    }
    if (!has_table(elf, segments, segment_count, segment_size) ||
        !has_table(elf, sections, section_count, section_size))
        return false;
    for (uint64_t i = 0; i < segment_count; i++)
        KP_PUSH(&elf->segments, segment_at(elf, segments + i * segment_size));
    for (uint64_t i = 0; i < section_count; i++)
        KP_PUSH(&elf->sections, section_at(elf, sections + i * section_size));
    return !elf->file.damaged;
}

void kp_elf_free(kp_elf *elf)
{
    free(elf->segments.items);
    free(elf->sections.items);
}

char *kp_elf_read_strings(const kp_elf *elf, kp_extent bytes)
{
    uint64_t size = elf->file.extent.size;
    if (bytes.offset > size || bytes.size > size - bytes.offset)
        return NULL;
    kp_diag ignored = {0};
    char *strings = kp_alloc((size_t)bytes.size + 1, 1);
    if (!kp_input_read_at(elf->file.input, bytes.offset, strings, (size_t)bytes.size, &ignored)) {
        free(strings);
        strings = NULL;
    }
    kp_diag_free(&ignored);
    return strings;
}
