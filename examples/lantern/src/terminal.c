/* A person at a terminal, who sees only as far as the lantern shines. */
#include "game.h"

#include <stdio.h>

static char glyph_seen(const Game *game, const Level *level, Point at)
{
    int dx = at.x - level->hero.x, dy = at.y - level->hero.y;
    if (dx == 0 && dy == 0)
        return '@';
    /* A character is about twice as tall as it is wide. */
    bool lit = dx * dx + 4 * dy * dy <= 4 + game->oil / 2;
    const Thing *thing = thing_at(level, at);
    if (!lit || !thing)
        return ' ';
    return thing->glyph;
}

static void draw(const Game *game, const Level *level)
{
    for (int y = 0; y < level->height; y++) {
        for (int x = 0; x < level->width; x++)
            putchar(glyph_seen(game, level, (Point){x, y}));
        putchar('\n');
    }
    say(game, "gauge", ": ");
    printf("%d\n", game->oil);
}

Move ask_terminal(Game *game, const Level *level)
{
    draw(game, level);
    for (;;) {
        fflush(stdout);
        switch (getchar()) {
        case 'w':
            return UP;
        case 's':
            return DOWN;
        case 'a':
            return LEFT;
        case 'd':
            return RIGHT;
        case 'q':
        case EOF:
            return GIVE_UP;
        default:
            break;
        }
    }
}
