#include "base/host_names.h"

#include <nss.h>

void kp_look_up_hosts_without_plug_ins(void)
{
    __nss_configure_lookup("hosts", "files dns");
}
