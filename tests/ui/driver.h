/* Runs the real application in this process, and uses it through the X server or sway as a person would. */
#pragma once

#include "support/scratch.h"
#include "target/setup-session.h"

#include <adwaita.h>

/* Starts the application, runs the tests, and returns their status. Tests under /choosers/ open GTK's file
 * chooser, which leaks, so they run apart. */
int driver_run(void);

/* The screen's scale under sway, and 0 under X11. */
double driver_get_wayland_scale(void);
/* Under sway: the device pixel at which a point of the widget is. */
graphene_point_t driver_find_on_screen(gpointer widget, double x, double y);

/* The parts of the application's session. */
TachoWorkspace *driver_workspace(void);
TachoTargets *driver_targets(void);
TachoSetup *driver_setup(void);
TachoCounterTab *driver_tab(void);
const TachoFit *driver_fit(void);

/* A new window with the keyboard focus, in place of the one before. When the test ends it is closed, and
 * the settings and saved views are reset. */
GtkWindow *driver_new_window(void);

/* It is there for failures, and times nothing. */
#define DRIVER_PATIENCE (30 * G_TIME_SPAN_SECOND)

/* Runs the main loop until the condition holds. */
#define wait_until(condition)                                                                                \
  for (const gint64 deadline_ = g_get_monotonic_time() + DRIVER_PATIENCE; !(condition);)                     \
  driver_wait(deadline_, G_STRLOC ": " #condition)

void driver_wait(gint64 deadline, const char *what);

/* Until the input sent so far has been handled, and the window laid out again. */
void driver_settle(void);

/* Runs a program to its end, with the main loop running. It must succeed. */
void driver_spawn(const char *const *argv);

/* Arguments for xdotool, such as "key ctrl+o". */
void send_input(const char *format, ...) G_GNUC_PRINTF(1, 2);
void type_text(const char *text);
void move_to(gpointer widget, double x, double y);
void click(gpointer widget);

/* These see only what is on screen. A pattern may have * and ?. NULL when there is none. */
gpointer find_widget(gpointer root, GType type);
GtkWidget *find_button(gpointer root, const char *tooltip);
GtkWidget *find_label(gpointer root, const char *pattern);
GtkWidget *find_styled(gpointer root, const char *css_class);
/* The text of the label after the one that matches. */
const char *find_value(gpointer root, const char *pattern);

/* Waits for the label, and clicks it. */
void click_label(gpointer root, const char *pattern);

/* A dialog is a window of its own or a part of the main one, by the version of libadwaita. These wait for
 * the label in any window. The first returns that window, with the focus; the second presses Escape there. */
GtkWindow *wait_for_dialog(const char *pattern);
void dismiss_dialog(const char *pattern);
void answer_dialog(const char *heading, const char *button);

/* Waits for a file chooser, types the path into it and accepts. */
void choose_file(const char *path);
/* The same, and agrees to replace the file. */
void choose_file_to_replace(const char *path);
