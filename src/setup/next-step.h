/* Fills a setup with what an earlier recording says to record next. Each changes the tabs within those CPUs,
 * or adds one, and makes the first the current one. `cpus` is an array of uint32_t in rising order. */
#pragma once

#include "setup/setup.h"

/* `metrics` is an array of uint32_t. */
void tacho_setup_count_metrics(TachoSetup *setup, TachoSpec *spec, const GArray *cpus, const GArray *metrics);

/* Samples the metric's sample events with call stacks. It has at least one. */
void tacho_setup_locate_metric(TachoSetup *setup, TachoSpec *spec, const GArray *cpus,
                               const TachoMetric *metric);
