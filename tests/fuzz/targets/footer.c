/* A file's own footer. One that is accepted is exactly what writing its lists would give. */
#include "packager/formats/bytes.h"
#include "runtime/kea_private.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    size = LLVMFuzzerMutate(data, size, room);
    if (size < KEA_TRAILER_SIZE || seed % 8 == 0)
        return size;
    uint8_t *trailer = data + size - KEA_TRAILER_SIZE;
    uint64_t lists = sizeof(uint64_t) * ((uint64_t)kea_load32(trailer + KEA_TRAILER_NEED_COUNT) +
                                         kea_load32(trailer + KEA_TRAILER_WEAK_COUNT));
    if (lists <= size - KEA_TRAILER_SIZE)
        kp_store32(trailer + KEA_TRAILER_CHECK,
                   kea_crc32(trailer - lists, lists + KEA_TRAILER_CHECK));
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kea_footer footer;
    if (kea_read_footer(data, size, &footer) != KEA_OK) {
        REQUIRE(!footer.content_size && !footer.need_count && !footer.weak_count);
        return 0;
    }
    size_t length = kea_footer_size(footer.need_count, footer.weak_count);
    REQUIRE(footer.content_size + length == size);
    REQUIRE(!kea_footer_need(&footer, footer.need_count));
    REQUIRE(!kea_footer_weak(&footer, footer.weak_count));
    kp_guids needs = {0}, weak = {0};
    for (size_t i = 0; i < footer.need_count; i++)
        KP_PUSH(&needs, kea_footer_need(&footer, i));
    for (size_t i = 0; i < footer.weak_count; i++)
        KP_PUSH(&weak, kea_footer_weak(&footer, i));
    void *copy = kp_alloc(length, 1);
    REQUIRE(kea_write_footer(needs.items, needs.count, weak.items, weak.count, copy, length) ==
            KEA_OK);
    REQUIRE(memcmp(copy, data + footer.content_size, length) == 0);
    free(copy);
    free(needs.items);
    free(weak.items);
    return 0;
}
