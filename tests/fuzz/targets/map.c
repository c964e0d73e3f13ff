/* Linker maps of every dialect. Whatever is read as live is an identifier with a given prefix. */
#include "mapparse/map.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *prefixes[] = {"FILE_", "WEAK_FILE_"};
    kp_pool live = {0};
    kp_diag diag = {0};
    kp_map_use use = (kp_map_use)(size % (KP_MAP_TRUSTED + 1));
    fuzz_verdict(kp_read_map(fuzz_write("game.map", data, size), use,
                             (kp_strings){prefixes, KP_COUNT(prefixes)}, &live, &diag),
                 &diag);
    KP_EACH (symbol, &live.strings) {
        REQUIRE(kp_starts_with(*symbol, prefixes[0]) || kp_starts_with(*symbol, prefixes[1]));
        for (const char *c = *symbol; *c; c++)
            REQUIRE(kp_is_alphanumeric(*c) || *c == '_');
    }
    kp_pool_free(&live);
    return 0;
}
