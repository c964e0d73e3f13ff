/* Lantern: a walk through a dark dungeon. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Options {
    const char *pack, *patch, *language, *frame, *test_level;
    bool autoplay, trace;
} Options;

static Options read_options(int argc, char **argv)
{
    Options options = {.language = "en"};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--autoplay") == 0)
            options.autoplay = true;
        else if (strcmp(argv[i], "--trace") == 0)
            options.trace = true;
        else if (strcmp(argv[i], "--german") == 0)
            options.language = "de";
        else if (strcmp(argv[i], "--frame") == 0 && i + 1 < argc)
            options.frame = argv[++i];
        else if (strcmp(argv[i], "--patch") == 0 && i + 1 < argc)
            options.patch = argv[++i];
#ifdef CHEATS
        else if (strcmp(argv[i], "--level") == 0 && i + 1 < argc)
            options.test_level = argv[++i];
        else if (strcmp(argv[i], "--log") == 0 && i + 1 < argc)
            log_lookups(argv[++i]);
#endif
        else if (argv[i][0] != '-' && !options.pack)
            options.pack = argv[i];
        else
            fail("usage: lantern [--autoplay] [--frame PNG] [--german] [--trace] "
                 "[--patch PACK] [PACK]");
    }
    return options;
}

/* build/demo/lantern and build/demo/lantern.exe both give build/demo/lantern.kea. */
static const char *pack_beside(const char *program)
{
    static char path[FILENAME_MAX];
    size_t length = strlen(program);
    const char *ending = program + (length > 4 ? length - 4 : 0);
    if (strcmp(ending, ".exe") == 0 || strcmp(ending, ".EXE") == 0)
        length -= 4;
    if (snprintf(path, sizeof path, "%.*s.kea", (int)length, program) >= (int)sizeof path)
        fail("the path of the game is too long");
    return path;
}

static bool play(Game *game, const Options *options)
{
    if (!options->autoplay)
        say(game, "help", "\n");
#ifdef CHEATS
    if (options->test_level) {
        cheat(game);
        return play_level(game, load_named(options->test_level));
    }
#endif
    return play_campaign(game);
}

int main(int argc, char **argv)
{
    Options options = read_options(argc, argv);
    open_resources(options.pack ? options.pack : pack_beside(argv[0]), options.trace);
    if (options.patch)
        mount_patch(options.patch);

    Game game;
    start_game(&game, options.autoplay ? autoplay : ask_terminal, options.language);
    game.frame = options.frame;
    bool won = play(&game, &options);
    say(&game, won ? "won" : "lost", "\n");
    end_game(&game);

    close_resources();
    return won || !options.autoplay ? EXIT_SUCCESS : EXIT_FAILURE;
}
