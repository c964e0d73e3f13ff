/* A shortest way to one asset from every holder that leads to it. */
#pragma once

#include "packager/explain/chain.h"
#include "packager/explain/retained.h"

typedef KP_ARRAY(kp_chain) kp_chains;

/* Those that pass the fewest assets come first. They live as long as the tracer. */
kp_chains kp_all_chains(kp_tracer *tracer, const kp_retained *retained, uint32_t asset);
