/* What the choice among the decoders of zlib streams needs, and the runtime's own decoder. */
#ifndef KEA_INFLATE_H
#define KEA_INFLATE_H

#include "kea_private.h"

/* Emscripten has zlib only as a download. */
#if defined(__EMSCRIPTEN__) && !defined(KEA_OWN_INFLATE)
#define KEA_OWN_INFLATE
#endif

/* KEA_DAMAGED unless the input is one whole stream that gives exactly `size` bytes. It allocates
 * nothing, and takes about 6 kB of stack. */
kea_status kea_own_inflate(const unsigned char *stored, size_t stored_size, unsigned char *out,
                           size_t size);

/* Whether the game left the allocator to the runtime. */
int kea_uses_malloc(const kea_pack *pack);

#endif
