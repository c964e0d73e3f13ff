/* assets.kesa and tags.ket. What is accepted can be written, and reads back the same. */
#include "packager/store/store.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

/* Appends the file as keapack would write it. */
static bool rewrite(const void *bytes, size_t size, bool holds_tags, kp_buffer *out)
{
    kp_diag diag = {0};
    kp_store store = {{KP_KESA_FILE, KP_KESA_FILE}, {KP_KET_FILE, KP_KET_FILE, true}};
    kp_records *records = holds_tags ? &store.tags : &store.assets;
    fuzz_write(records->path, bytes, size);
    bool ok = fuzz_verdict(kp_read_records(records, &diag), &diag);
    if (ok) {
        kp_free_project_with_records(kp_project_with_records(&(kp_project){0}, &store));
        kp_append_records(out, records);
    }
    kp_free_store(&store);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int holds_tags = 0; holds_tags < 2; holds_tags++) {
        kp_buffer once = {0}, twice = {0};
        if (rewrite(data, size, holds_tags, &once)) {
            REQUIRE(rewrite(kp_buffer_text(&once), once.size, holds_tags, &twice));
            REQUIRE(kp_equal(kp_buffer_text(&once), kp_buffer_text(&twice)));
        }
        kp_buffer_free(&once);
        kp_buffer_free(&twice);
    }
    return 0;
}
