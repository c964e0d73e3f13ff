/* The one atomic operation that the runtime needs, in each compiler's spelling. */
#include "kea_private.h"

#if defined(__GNUC__)

void *kea_exchange_if(void **slot, void *expected, void *desired)
{
    if (expected == desired)
        return __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    __atomic_compare_exchange_n(slot, &expected, desired, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return expected;
}

#elif defined(_MSC_VER)

#ifdef __cplusplus
extern "C"
#endif
    void *
    _InterlockedCompareExchangePointer(void *volatile *, void *, void *);

void *kea_exchange_if(void **slot, void *expected, void *desired)
{
    return _InterlockedCompareExchangePointer(slot, desired, expected);
}

#else

#include <stdatomic.h>

void *kea_exchange_if(void **slot, void *expected, void *desired)
{
    atomic_compare_exchange_strong((void *_Atomic *)slot, &expected, desired);
    return expected;
}

#endif
