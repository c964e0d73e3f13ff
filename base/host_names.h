/* How this process finds a host by its name. */
#pragma once

/* For a static program, which cannot safely load the system's plug-ins for it. From now on, only
 * the hosts file and DNS are asked. */
void kp_look_up_hosts_without_plug_ins(void);
