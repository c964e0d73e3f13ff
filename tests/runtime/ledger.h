/* Options that count a pack's allocations and look-ups, and can make an allocation fail. */
#pragma once

#include "runtime/kea.h"

#include <stdlib.h>

typedef struct ledger {
    size_t allocations, held;
    size_t failing; /* which allocation fails, counting from 1 */
    size_t hits, misses;
    kea_lookup last;
} ledger;

static inline void *ledger_allocate(void *context, size_t size)
{
    ledger *book = context;
    if (++book->allocations == book->failing)
        return NULL;
    book->held++;
    return malloc(size);
}

static inline void ledger_release(void *context, void *memory)
{
    ((ledger *)context)->held--;
    free(memory);
}

static inline void ledger_note(void *context, const kea_lookup *lookup)
{
    ledger *book = context;
    ++*(lookup->status == KEA_OK ? &book->hits : &book->misses);
    book->last = *lookup;
}

static inline kea_options ledger_options(ledger *book)
{
    return (kea_options){sizeof(kea_options), book, ledger_allocate, ledger_release, ledger_note};
}
