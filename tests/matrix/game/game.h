/* A game that needs no C library, so that it links for any target. */
#include "assets.h"

#include <stdint.h>

#ifdef _WIN32
#define EXPORTED
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Reads an ID as the runtime does, but where the optimiser can always see it. */
static inline uint64_t guid_of(const void *id)
{
    return ((const volatile uint64_t *)id)[1];
}

EXPORTED uint64_t other_file(void);

#ifdef __cplusplus
}
#endif
