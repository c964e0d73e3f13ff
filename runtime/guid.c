/* GUIDs (64-bit FNV-1a) and the names of types. */
#include "kea_private.h"

#define KEA_FNV_BASIS UINT64_C(0xcbf29ce484222325)
#define KEA_FNV_PRIME UINT64_C(0x100000001b3)

/* `backslash` is what a `\` counts as. */
static uint64_t kea_hash_folded(uint64_t hash, const char *text, unsigned char backslash)
{
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c >= 'A' && c <= 'Z')
            c = (unsigned char)(c + ('a' - 'A'));
        hash = (hash ^ (c == '\\' ? backslash : c)) * KEA_FNV_PRIME;
    }
    return hash;
}

uint64_t kea_name_guid(const char *name)
{
    return kea_hash_folded(KEA_FNV_BASIS, name, '/');
}

uint64_t kea_key_guid(const char *key)
{
    return kea_hash_folded(KEA_FNV_BASIS, key, '\\');
}

uint64_t kea_value_guid(uint64_t key, const char *value)
{
    /* Hashing the NUL between the two is one more multiplication. */
    return kea_hash_folded(key * KEA_FNV_PRIME, value, '\\');
}

uint64_t kea_pair_guid(const char *key, const char *value)
{
    return kea_value_guid(kea_key_guid(key), value);
}

/* The read is volatile so that link-time optimisation cannot fold it to
 * a constant and drop the record, which is the evidence that the asset is used. */
uint64_t kea_id_guid(const void *id)
{
    return ((const volatile uint64_t *)id)[1];
}

uint64_t kea_guid(const AssetID *id)
{
    return kea_id_guid(id);
}

uint64_t kea_weak_guid(const WeakAssetID *id)
{
    return kea_id_guid(id);
}

const char *kea_type_name(uint32_t type)
{
    static const char *const names[] = {NULL,      "bitmap", "sound", "spritesheet", "sprite",
                                        "tileset", "tile",   "text",  "binary",      "sswm"};
    return type < sizeof names / sizeof *names ? names[type] : NULL;
}
