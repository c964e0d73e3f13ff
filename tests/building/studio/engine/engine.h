#pragma once

#include "assets.h"
#include "kea.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif
#ifdef ENGINE_IS_SHARED
#define ENGINE_API EXPORTED
#else
#define ENGINE_API
#endif

/* Prints the asset's text and a space. */
ENGINE_API void show(const char *pack_path, uint64_t guid);
ENGINE_API const AssetID *icon();
