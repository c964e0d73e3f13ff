#include "game.h"

#include "assets.h"

#include <stdio.h>
#include <string.h>

enum { OIL_TO_SCARE = 5 };

static Resource load_phrases(bool german)
{
    if (german) {
        Resource phrases = load_if_shipped(&WEAK_FILE_TEXT_DE_PHRASES_TXT);
        if (phrases.bytes)
            return phrases;
        puts("This build has no German.");
    }
    return load(&FILE_TEXT_EN_PHRASES_TXT);
}

static void show_german_intro(void)
{
    Resource video = load_if_shipped(&WEAK_FILE_VIDEO_INTRO_DE_Y4M);
    if (video.bytes)
        puts("[Vorspann]");
    unload(&video);
}

void start_game(Game *game, Player *player, const char *language)
{
    bool german = strcmp(language, "de") == 0;
    *game = (Game){.player = player, .oil = FULL_LANTERN};
    game->phrases = load_phrases(german);
    game->hero = load(&FILE_SPRITES_CAST_PNG_0); /* ships one sprite, not its sheet */
    game->footstep = load(&FILE_SFX_STEP_WAV);
    if (german)
        show_german_intro();
}

void end_game(Game *game)
{
    unload(&game->phrases);
    unload(&game->hero);
    unload(&game->footstep);
}

void say(const Game *game, const char *key, const char *ending)
{
    size_t key_length = strlen(key);
    for (const char *line = game->phrases.bytes; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        if (strncmp(line, key, key_length) == 0 && line[key_length] == '=') {
            printf("%.*s%s", (int)(length - key_length - 1), line + key_length + 1, ending);
            return;
        }
        line += length;
    }
    fail("phrases.txt has no \"%s\"", key);
}

Point step(Point from, Move move)
{
    return (Point){from.x + (move == RIGHT) - (move == LEFT),
                   from.y + (move == DOWN) - (move == UP)};
}

/* Whatever the hero walks into is used up, and leaves bare floor. */
static void meet(Game *game, Level *level, const Thing *thing)
{
    level->cells[level->hero.y][level->hero.x] = level->floor;
    level->was_met[thing - level->things] = true;
    play_sound(thing->sound.bytes ? &thing->sound : &game->footstep);
    if (thing->role == OIL) {
        game->oil = FULL_LANTERN;
        say(game, "oil", "\n");
    } else if (thing->role == MONSTER) {
        game->oil -= OIL_TO_SCARE;
        say(game, "monster", "\n");
    }
}

/* Plays until the hero finds stairs or a door, and returns it. NULL if the light goes out first. */
static const Thing *explore(Game *game, Level *level)
{
    while (game->oil > 0) {
        Move move = game->player(game, level);
        if (move == GIVE_UP)
            break;
        Point target = step(level->hero, move);
        if (!is_walkable(level, target))
            continue;
        const Thing *thing = thing_at(level, target);
        level->hero = target;
        game->oil--;
        game->moves++;
        meet(game, level, thing);
        if (thing->role == STAIRS || thing->role == DOOR)
            return thing;
    }
    return NULL;
}

/* A door leads to a side level, and its stairs lead back. */
bool play_level(Game *game, Resource source)
{
    enum { MAX_DEPTH = 4 };
    Level levels[MAX_DEPTH];
    int depth = 0;
    read_level(&levels[depth++], source);

    while (depth > 0) {
        Level *level = &levels[depth - 1];
        say(game, level->title, "\n");
        play_sound(&level->music);
        const Thing *way = explore(game, level);
        if (game->frame)
            draw_frame(game, level, game->frame);
        if (!way)
            break;
        if (way->role == STAIRS)
            free_level(&levels[--depth]);
        else if (depth == MAX_DEPTH || is_omitted(way->leads_to))
            say(game, "shut", "\n");
        else
            read_level(&levels[depth++], load_named(way->leads_to));
    }

    bool got_out = depth == 0;
    while (depth > 0)
        free_level(&levels[--depth]);
    return got_out;
}

#ifdef CHEATS
void cheat(Game *game)
{
    Resource jingle = load(&FILE_SFX_CHEAT_WAV);
    game->oil = 10 * FULL_LANTERN;
    play_sound(&jingle);
    unload(&jingle);
}
#endif
