/* What the window shows with no trace open: Open, Record and the recent traces. */
#pragma once

#include <adwaita.h>

#define TACHO_TYPE_START_PAGE (tacho_start_page_get_type())
G_DECLARE_FINAL_TYPE(TachoStartPage, tacho_start_page, TACHO, START_PAGE, AdwBin)

/* Puts a trace on the desktop's list of recent files, which the page shows. */
void tacho_remember_trace(GFile *file);
