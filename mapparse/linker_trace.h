/* How to ask the linker what uses an ID, where keapack cannot tell. */
#pragma once

/* A literal that suits the format of the file, which need not be readable. */
const char *kp_advise_linker_trace(const char *executable);
