/* Logical pixels and device pixels. A scale is the device pixels to a logical one: at least 1, and perhaps
 * fractional. */
#pragma once

#include <math.h>

/* In logical pixels, unless its name or its comment says otherwise. */
typedef struct {
  int x;
  int y;
  int width;
  int height;
} TachoBox;

static inline int
tacho_to_device(int logical, double scale)
{
  return (int)floor(logical * scale + 0.5);
}

/* The logical pixel that holds the device pixel's middle. */
static inline int
tacho_to_logical(int device, double scale)
{
  return (int)((device + 0.5) / scale);
}

/* The device pixels across a line that is one logical pixel thick. */
static inline int
tacho_hairline(double scale)
{
  return (int)scale;
}

/* Rounds the edges and not the size, so that boxes that touch still do. */
static inline TachoBox
tacho_box_to_device(TachoBox box, double scale)
{
  const int x = tacho_to_device(box.x, scale), y = tacho_to_device(box.y, scale);
  return (TachoBox){ x, y, tacho_to_device(box.x + box.width, scale) - x,
                     tacho_to_device(box.y + box.height, scale) - y };
}
