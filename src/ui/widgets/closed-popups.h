/* Keeps a closed menu or list from taking the next click. */
#pragma once

/* Call it once, after GTK has started. */
void tacho_closed_popups_ignore_motion(void);
