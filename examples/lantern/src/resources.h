/* The game's way into its pack. Whatever should be there and is not ends the game. */
#pragma once

#include "kea.h"

#include <stdbool.h>

/* An asset in memory. A NUL follows its bytes, so that text can be used as it is. */
typedef struct Resource {
    kea_asset asset;
    char *bytes;
} Resource;

_Noreturn void fail(const char *format, ...);

/* Zeroed memory, never NULL. */
void *allocate(size_t count, size_t size);

/* Ends the game unless `status` is KEA_OK. */
void check(kea_status status, uint64_t guid);

/* In the QA build, and before opening: logs every look-up, for `keapack audit --trace`. */
void log_lookups(const char *path);

/* With `trace`, prints the name of each asset as it is loaded or played. */
void open_resources(const char *path, bool trace);
void close_resources(void);

/* Lays a patch over the open pack. Nothing else in the game knows that it is there. */
void mount_patch(const char *path);

/* Naming FILE_... in code that runs is what puts the asset in the pack. */
Resource load(const AssetID *id);

/* WEAK_FILE_... puts nothing in the pack. `bytes` is NULL if this build lacks the asset. */
Resource load_if_shipped(const WeakAssetID *id);

/* For a name read from another asset. The scanner in keapack.lua is what ships these. */
Resource load_named(const char *name);

/* For a tile of a map. The map is what ships these. */
Resource load_guid(uint64_t guid);

/* The card with those tags. Asking by a tag's ID ships every card that could be the answer. */
Resource load_card(const char *monster, const TagID *side);

/* Whether the SKU left the asset out on purpose, although something needs it. */
bool is_omitted(const char *name);

void unload(Resource *resource);

/* The size and alignment of a bitmap, sprite or tile, whose bytes are RGBA pixels. */
kea_image_info image_info(const Resource *image);

/* A sound's bytes are 16-bit samples, ready for a mixer. This game has none, and only traces. */
void play_sound(const Resource *sound);
