/* A play trace. Each look-up in one that is accepted is counted once. */
#include "packager/formats/trace.h"
#include "runtime/kea.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_trace trace = {0};
    kp_diag diag = {0};
    if (fuzz_verdict(kp_read_trace(&trace, fuzz_write("trace", data, size), &diag), &diag)) {
        uint64_t counted = trace.empty_queries;
        KP_EACH (asked, &trace.asked) {
            REQUIRE(!asked->name || kea_name_guid(asked->name) == asked->guid);
            counted += asked->hits + asked->misses + asked->probe_misses;
        }
        REQUIRE(counted == trace.lookups);
        fuzz_touch(trace.sku);
    }
    kp_free_trace(&trace);
    return 0;
}
