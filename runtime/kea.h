/* libkea: finds assets in a KEA pack. C11, callable from C++. */
#ifndef KEA_H
#define KEA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* IDs are the variables that the generated assets.h declares; code passes their addresses. The
 * types are incomplete on purpose: a copy of an ID would let the optimiser remove the variable
 * that tells keapack to ship the asset. */
#ifndef KEA_ID_TYPES
#define KEA_ID_TYPES
typedef struct AssetID AssetID;         /* FILE_...: ships the asset */
typedef struct WeakAssetID WeakAssetID; /* WEAK_FILE_...: ships nothing */
typedef struct TagID TagID;             /* TAG_...: ships every asset with that key and value */
typedef struct TagKeyID TagKeyID;       /* TAGKEY_...: ships every asset with that key */
typedef struct AssetTypeID AssetTypeID; /* ASSETTYPE_...: ships every asset of that type */
#endif

enum {
    KEA_TYPE_NONE = 0,
    KEA_TYPE_BITMAP = 1,
    KEA_TYPE_SOUND = 2,
    KEA_TYPE_SPRITESHEET = 3,
    KEA_TYPE_SPRITE = 4,
    KEA_TYPE_TILESET = 5,
    KEA_TYPE_TILE = 6,
    KEA_TYPE_TEXT = 7,
    KEA_TYPE_BINARY = 8,
    KEA_TYPE_SSWM = 9
};

/* "bitmap" for KEA_TYPE_BITMAP. NULL for KEA_TYPE_NONE and past the last type. */
const char *kea_type_name(uint32_t type);

/* The GUID of an asset's name (UTF-8, NFC), of a tag key, and of a key with a value. ASCII case is
 * ignored, and in a name `\` counts as `/`. */
uint64_t kea_name_guid(const char *name);
uint64_t kea_key_guid(const char *key);
uint64_t kea_pair_guid(const char *key, const char *value);

#ifdef __cplusplus
}
#endif

#endif
