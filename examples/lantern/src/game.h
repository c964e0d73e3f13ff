/* The rules: reach the stairs before the lantern's oil runs out. */
#pragma once

#include "level.h"

enum { FULL_LANTERN = 60 };

typedef enum Move { UP, DOWN, LEFT, RIGHT, GIVE_UP } Move;

typedef struct Game Game;

/* Whoever chooses the moves. */
typedef Move Player(Game *game, const Level *level);
Player ask_terminal; /* terminal.c */
Player autoplay;     /* autoplay.c */

struct Game {
    Player *player;
    Resource phrases, hero, footstep;
    int oil, moves;
    const char *frame; /* where to draw the last moment of the game; or NULL */
};

/* `language` is "en" or "de". One that this build lacks gives English. */
void start_game(Game *game, Player *player, const char *language);
void end_game(Game *game);

/* These return whether the hero got out. `play_level` takes over `source`. */
bool play_campaign(Game *game);
bool play_level(Game *game, Resource source);

/* Prints the phrase with that key in the player's language, then `ending`. */
void say(const Game *game, const char *key, const char *ending);

/* Draws the level by lantern light, as a PNG file. */
void draw_frame(const Game *game, const Level *level, const char *path);

Point step(Point from, Move move);

#ifdef CHEATS
void cheat(Game *game);
#endif
