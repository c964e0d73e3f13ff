/* A player that needs no display. It visits everything in a level before it takes the stairs. */
#include "game.h"

typedef struct Path {
    Point end;
    Move first_move;
} Path;

Move autoplay(Game *game, const Level *level)
{
    (void)game;
    Path queue[MAX_WIDTH * MAX_HEIGHT];
    bool seen[MAX_HEIGHT][MAX_WIDTH] = {{false}};
    int count = 0;
    Move to_stairs = GIVE_UP;

    /* Breadth first, so the first thing found is the nearest. */
    queue[count++] = (Path){level->hero, GIVE_UP};
    seen[level->hero.y][level->hero.x] = true;
    for (int i = 0; i < count; i++) {
        for (Move move = UP; move <= RIGHT; move++) {
            Path path = {step(queue[i].end, move), i == 0 ? move : queue[i].first_move};
            if (!is_walkable(level, path.end) || seen[path.end.y][path.end.x])
                continue;
            seen[path.end.y][path.end.x] = true;
            Role role = thing_at(level, path.end)->role;
            if (role == FLOOR)
                queue[count++] = path;
            else if (role != STAIRS)
                return path.first_move;
            else if (to_stairs == GIVE_UP)
                to_stairs = path.first_move;
        }
    }
    return to_stairs;
}
