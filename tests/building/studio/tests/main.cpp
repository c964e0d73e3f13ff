/* It has no pack, and still has the IDs and the runtime. */
#include "engine.h"

int main()
{
    return kea_guid(icon()) != kea_name_guid("icon.txt") ||
           kea_guid(&FILE_FIXTURE_TXT) != kea_name_guid("fixture.txt");
}
