/* The first level of the top-down method as one stacked bar. */
#pragma once

#include "analysis/measurement.h"
#include "timeline/canvas.h"

void tacho_share_bar_paint(const TachoMeasurement *measurement, const TachoTheme *theme, TachoCanvas *canvas);
