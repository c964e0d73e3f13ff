/* game PACK: keeps the pack open. For each line "read NAME" or "refresh NAME", prints that asset.
 */
#include "kea.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments)
{
    kea_pack *pack;
    char verb[16], name[256];
    if (count != 2 || kea_open(arguments[1], NULL, &pack) != KEA_OK)
        return 1;
    while (scanf("%15s %255s", verb, name) == 2) {
        char text[256] = "";
        size_t changed;
        kea_asset asset;
        kea_status status = strcmp(verb, "refresh") ? KEA_OK : kea_refresh(pack, &changed);
        if (status != KEA_OK)
            printf("status %d", (int)status);
        else if (kea_find_name(pack, name, &asset) == KEA_OK && asset.size < sizeof text)
            kea_read(pack, &asset, 0, text, (size_t)asset.size);
        puts(text);
        fflush(stdout);
    }
    kea_close(pack);
    return 0;
}
