/* A level, read from text like this. Names start at the asset folder.
 *
 *   ; a comment
 *   title   crypt                                     a key in phrases.txt
 *   music   music/dirge.wav
 *   wall    # tiles/bones.png                         a role, its glyph and its picture
 *   floor   . tiles/flagstone.png
 *   monster g sprites/ghost.png sfx/wail.wav          with a sound; so too oil and stairs
 *   door    + tiles/door.png    levels/grotto.level   with the level behind it
 *   map
 *   ###+###
 *   #@.g..#                                           the hero starts on the floor at @
 */
#pragma once

#include "resources.h"

enum { MAX_WIDTH = 64, MAX_HEIGHT = 32, MAX_THINGS = 16 };

typedef enum Role { WALL, FLOOR, STAIRS, DOOR, OIL, MONSTER, ROLE_COUNT } Role;

typedef struct Point {
    int x, y;
} Point;

/* What a glyph stands for. */
typedef struct Thing {
    Role role;
    char glyph;
    Resource picture, sound;
    const char *leads_to;
} Thing;

typedef struct Level {
    Resource source, music;
    const char *title;
    Thing things[MAX_THINGS];
    int thing_count;
    const Thing *floor;
    const Thing *cells[MAX_HEIGHT][MAX_WIDTH]; /* NULL outside the map */
    int width, height;
    Point hero;
} Level;

/* Takes over `source`, and loads the pictures and sounds that it names. */
void read_level(Level *level, Resource source);
void free_level(Level *level);

/* NULL outside the map. */
const Thing *thing_at(const Level *level, Point at);
bool is_walkable(const Level *level, Point at);
