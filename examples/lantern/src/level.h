/* A level, read from text like this. Names start at the asset folder.
 *
 *   ; a comment
 *   title   crypt                                     a key in phrases.txt
 *   map     maps/crypt.tmx                            made in Tiled; see map.c
 *   music   music/dirge.wav
 *   wall    # wall                                    a role, its glyph, and its class in the map
 *   floor   . floor
 *   stairs  > stairs sfx/stairs.wav                   with a sound
 *   door    + door   levels/grotto.level              with the level behind it
 *   monster g ghost  sfx/wail.wav sprites/cast.png#4  with a sound and a picture; so too oil
 */
#pragma once

#include "resources.h"

enum { MAX_WIDTH = 64, MAX_HEIGHT = 32, MAX_THINGS = 16, MAX_TILES = 64, CELL = 16 };

typedef enum Role { WALL, FLOOR, STAIRS, DOOR, OIL, MONSTER, ROLE_COUNT } Role;

typedef struct Point {
    int x, y;
} Point;

/* What a class of tiles or objects stands for. */
typedef struct Thing {
    Role role;
    char glyph;
    const char *class_name, *leads_to;
    Resource picture, sound;
    Resource card_front, card_back; /* of a monster */
} Thing;

typedef struct Level {
    Resource source, music, map;
    kea_world world; /* reads `map` in place */
    kea_world_layer ground;
    Resource tiles[MAX_TILES]; /* in the world's order */
    const char *title;
    Thing things[MAX_THINGS];
    bool was_met[MAX_THINGS];
    int thing_count;
    const Thing *floor;
    const Thing *cells[MAX_HEIGHT][MAX_WIDTH]; /* NULL outside the map */
    int width, height;
    Point hero;
} Level;

/* Takes over `source`, and loads all that it names. */
void read_level(Level *level, Resource source);
void free_level(Level *level);

/* Loads the map and its tiles, and fills the cells with the level's things. */
void read_map(Level *level, const char *name);

/* NULL outside the map. */
const Thing *thing_at(const Level *level, Point at);
bool is_walkable(const Level *level, Point at);
