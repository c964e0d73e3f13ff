/* Builds an sswm, a world map that a game reads in place, from a Tiled map. */
#pragma once

#include "packager/formats/import.h"

/* A fault in the cells, or in a tile that only cells use, still leaves `has_all_cuts` set. */
kp_importer kp_import_world;

/* Gives the cuts and sources of one of a map's `collections`. */
kp_importer kp_import_collection;
