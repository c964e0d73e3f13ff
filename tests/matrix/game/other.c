#include "game.h"

const AssetID *other_dead_table[] = {&FILE_DEAD_OTHER_TABLE};

uint64_t other_dead_function(void);
uint64_t other_dead_function(void)
{
    return guid_of(&FILE_DEAD_OTHER_FUNCTION);
}

uint64_t other_file(void)
{
    return guid_of(&FILE_LIVE_OTHER_FILE);
}
