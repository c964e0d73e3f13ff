#include "game.h"

volatile int unknown;

static const AssetID *const table[] = {&FILE_LIVE_TABLE_0, &FILE_LIVE_TABLE_1};
const AssetID *dead_table[] = {&FILE_DEAD_TABLE};

uint64_t dead_function(void);
uint64_t dead_function(void)
{
    return guid_of(&FILE_DEAD_FUNCTION) + guid_of(&TAG_SIDE_BACK);
}

/* Twins but for their IDs, which identical code folding must keep apart. */
static uint64_t first_twin(void)
{
    return guid_of(&FILE_LIVE_TWIN_0);
}

static uint64_t second_twin(void)
{
    return guid_of(&FILE_LIVE_TWIN_1);
}

static uint64_t (*const twins[])(void) = {first_twin, second_twin};

int main(void)
{
    uint64_t sum = guid_of(&FILE_LIVE_CALL) + guid_of(&WEAK_FILE_DEAD_WEAK) + other_file();
    sum += guid_of(&TAG_SIDE_FRONT) + guid_of(&TAGKEY_LANG);
    sum += guid_of(table[unknown]) + twins[unknown]();
    if (unknown)
        sum += guid_of(&FILE_LIVE_BRANCH);
    if (0)
        sum += guid_of(&FILE_DEAD_BRANCH);
    return sum == 0;
}
