/* A program that calls all of kea.h, and prints what does not depend on how a pack is stored. */
#pragma once

#include "kea.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(condition) must(condition, #condition, __FILE__, __LINE__)
#define OK(call) MUST((call) == KEA_OK)
#define GUID "%016" PRIx64

enum { MOST = 64 };

void must(int holds, const char *text, const char *file, int line);

/* The caller frees it. */
unsigned char *read_asset(const kea_pack *pack, const kea_asset *asset);

void print_assets(const kea_pack *pack);
void print_world(const void *bytes, size_t size);
void ask_questions(const kea_pack *pack);
