#include "level.h"

#include "assets.h"

#include <string.h>

static const char *const role_names[ROLE_COUNT] = {
    [WALL] = "wall", [FLOOR] = "floor", [STAIRS] = "stairs",
    [DOOR] = "door", [OIL] = "oil",     [MONSTER] = "monster",
};

static _Noreturn void reject(const Level *level, const char *problem)
{
    const char *name = level->source.asset.name;
    fail("%s: %s", name ? name : "a level", problem);
}

/* Cuts the next piece off the front of `*text`. NULL when there is none. */
static char *cut(char **text, const char *separators)
{
    char *piece = *text + strspn(*text, separators);
    char *end = piece + strcspn(piece, separators);
    *text = *end ? end + 1 : end;
    *end = '\0';
    return *piece ? piece : NULL;
}

static const char *next_word(const Level *level, char **line)
{
    const char *word = cut(line, " \t");
    if (!word)
        reject(level, "a line ends too soon");
    return word;
}

static void read_thing(Level *level, const char *role_name, char *line)
{
    Role role = WALL;
    while (role < ROLE_COUNT && strcmp(role_name, role_names[role]) != 0)
        role++;
    if (role == ROLE_COUNT)
        reject(level, "a line starts with an unknown word");
    if (level->thing_count == MAX_THINGS)
        reject(level, "there are too many things");

    Thing *thing = &level->things[level->thing_count++];
    thing->role = role;
    thing->glyph = *next_word(level, &line);
    thing->class_name = next_word(level, &line);
    if (role == FLOOR)
        level->floor = thing;
    else if (role == DOOR)
        thing->leads_to = next_word(level, &line);
    else if (role != WALL)
        thing->sound = load_named(next_word(level, &line));
    if (role == OIL || role == MONSTER)
        thing->picture = load_named(next_word(level, &line));
    if (role == MONSTER) {
        thing->card_front = load_card(thing->class_name, &TAG_SIDE_FRONT);
        thing->card_back = load_card(thing->class_name, &TAG_SIDE_BACK);
    }
}

void read_level(Level *level, Resource source)
{
    *level = (Level){.source = source, .hero = {-1, -1}};
    const char *map = NULL;
    char *text = source.bytes;
    for (char *line; (line = cut(&text, "\r\n"));) {
        const char *word = cut(&line, " \t");
        if (!word || *word == ';')
            continue;
        if (strcmp(word, "map") == 0)
            map = next_word(level, &line);
        else if (strcmp(word, "title") == 0)
            level->title = next_word(level, &line);
        else if (strcmp(word, "music") == 0)
            level->music = load_named(next_word(level, &line));
        else
            read_thing(level, word, line);
    }
    if (!level->title || !map || !level->music.bytes || !level->floor)
        reject(level, "a level needs a title, a map, music and a floor");
    read_map(level, map);
}

void free_level(Level *level)
{
    for (int i = 0; i < level->thing_count; i++) {
        unload(&level->things[i].picture);
        unload(&level->things[i].sound);
        unload(&level->things[i].card_front);
        unload(&level->things[i].card_back);
    }
    for (uint32_t i = 0; i < level->world.tile_count; i++)
        unload(&level->tiles[i]);
    unload(&level->map);
    unload(&level->music);
    unload(&level->source);
}

const Thing *thing_at(const Level *level, Point at)
{
    bool inside = at.x >= 0 && at.x < level->width && at.y >= 0 && at.y < level->height;
    return inside ? level->cells[at.y][at.x] : NULL;
}

bool is_walkable(const Level *level, Point at)
{
    const Thing *thing = thing_at(level, at);
    return thing && thing->role != WALL;
}
