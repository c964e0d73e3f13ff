#include "base/host_names.h"

/* Windows looks names up in its own libraries, however a program is linked. */
void kp_look_up_hosts_without_plug_ins(void)
{
}
