#include "ui/timeline-keys.h"

#include "timeline/arrangement.h"
#include "timeline/selection.h"
#include "timeline/stepping.h"
#include "ui/track-actions.h"

#include <adwaita.h>
#include <math.h>

#define ARROW_STEP 0.1 /* of the view's width */

/* Zoom is counted in natural logarithms, and panning in widths of the view. */
#define ZOOM_PER_TAP 0.3
#define ZOOM_PER_SECOND 3.5
#define PAN_PER_TAP 0.08
#define PAN_PER_SECOND 1.1
#define EASING_SECONDS 0.05
#define LONGEST_FRAME_SECONDS 0.1
#define NEGLIGIBLE 0.002

typedef enum {
  ZOOM_IN,
  ZOOM_OUT,
  PAN_LEFT,
  PAN_RIGHT,
  MOVE_COUNT,
} Move;

/* W, S, A and D by their place on the keyboard, whatever the layout prints there: evdev codes plus 8. */
static const guint move_keycodes[MOVE_COUNT] = { 25, 39, 38, 40 };

/* On a layout without Latin letters, the other keys go by their place too. */
#define LAST_LATIN 0x24f
static const struct {
  guint keycode;
  const char *action;
} letter_places[] = {
  { 26, "timeline.selection-to-range" }, { 33, "timeline.toggle-pin" },        { 27, "timeline.toggle-fit" },
  { 28, "timeline.toggle-tall" },        { 41, "timeline.zoom-to-selection" }, { 58, "timeline.mark" },
  { 59, "timeline.previous-slice" },     { 60, "timeline.next-slice" },        { 31, "timeline.start-range" },
  { 32, "timeline.end-range" },
};

typedef struct {
  TachoTimelineView *view;
  bool held[MOVE_COUNT];
  double zoom_to_go;
  double pan_to_go;
  guint tick;
  gint64 last_frame_us;
} Glide;

static void
push(Glide *glide, Move move, double zoom, double pan)
{
  if (move == ZOOM_IN || move == ZOOM_OUT)
    glide->zoom_to_go += move == ZOOM_IN ? zoom : -zoom;
  else
    glide->pan_to_go += move == PAN_RIGHT ? pan : -pan;
}

static gboolean
on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  Glide *glide = user_data;
  const gint64 now_us = gdk_frame_clock_get_frame_time(clock);
  const double seconds =
      CLAMP((double)(now_us - glide->last_frame_us) / G_USEC_PER_SEC, 0, LONGEST_FRAME_SECONDS);
  glide->last_frame_us = now_us;

  bool is_held = false;
  for (Move move = 0; move < MOVE_COUNT; move++) {
    if (glide->held[move])
      push(glide, move, ZOOM_PER_SECOND * seconds, PAN_PER_SECOND * seconds);
    is_held |= glide->held[move];
  }
  const double share = adw_get_enable_animations(widget) ? 1 - exp(-seconds / EASING_SECONDS) : 1;
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(glide->view);
  if (timeline != NULL) {
    tacho_viewport_pan(&timeline->view, glide->pan_to_go * share * timeline->view.width);
    tacho_timeline_view_zoom(glide->view, exp(glide->zoom_to_go * share));
  }
  glide->zoom_to_go *= 1 - share;
  glide->pan_to_go *= 1 - share;

  if (is_held || fabs(glide->zoom_to_go) > NEGLIGIBLE || fabs(glide->pan_to_go) > NEGLIGIBLE)
    return G_SOURCE_CONTINUE;
  *glide = (Glide){ .view = glide->view };
  return G_SOURCE_REMOVE;
}

static gboolean
on_key_pressed(Glide *glide, guint keyval, guint keycode, GdkModifierType modifiers)
{
  GtkWidget *widget = GTK_WIDGET(glide->view);
  if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK) || !gtk_widget_is_focus(widget))
    return GDK_EVENT_PROPAGATE;
  for (Move move = 0; move < MOVE_COUNT; move++) {
    if (keycode != move_keycodes[move])
      continue;
    if (!glide->held[move])
      push(glide, move, ZOOM_PER_TAP, PAN_PER_TAP);
    glide->held[move] = true;
    if (glide->tick == 0) {
      glide->last_frame_us = g_get_monotonic_time();
      glide->tick = gtk_widget_add_tick_callback(widget, on_frame, glide, NULL);
    }
    return GDK_EVENT_STOP;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(letter_places) && gdk_keyval_to_unicode(keyval) > LAST_LATIN; i++)
    if (keycode == letter_places[i].keycode)
      return gtk_widget_activate_action(widget, letter_places[i].action, NULL);
  return GDK_EVENT_PROPAGATE;
}

static void
on_key_released(Glide *glide, guint keyval, guint keycode, GdkModifierType modifiers)
{
  for (Move move = 0; move < MOVE_COUNT; move++)
    glide->held[move] &= keycode != move_keycodes[move];
}

/* The release of a key goes elsewhere then. */
static void
on_focus_changed(Glide *glide)
{
  memset(glide->held, 0, sizeof glide->held);
}

void
tacho_timeline_keys_attach(TachoTimelineView *view)
{
  Glide *glide = g_new0(Glide, 1);
  glide->view = view;
  GtkEventController *keys = gtk_event_controller_key_new();
  g_object_set_data_full(G_OBJECT(view), "glide", glide, g_free);
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), glide);
  g_signal_connect_swapped(keys, "key-released", G_CALLBACK(on_key_released), glide);
  g_signal_connect_swapped(view, "notify::has-focus", G_CALLBACK(on_focus_changed), glide);
  gtk_widget_add_controller(GTK_WIDGET(view), keys);
}

/* The commands. Each gets the number that its key stands for. */

static void
pan(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  tacho_viewport_pan(&timeline->view, direction * ARROW_STEP * timeline->view.width);
}

static void
go_to_end(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  tacho_viewport_center(&timeline->view,
                        direction < 0 ? timeline->view.bounds.start : timeline->view.bounds.end);
}

static void
move_focus(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  gtk_window_set_focus_visible(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(view))), TRUE);
  timeline->was_led_to_focus = true;
  if (!tacho_timeline_move_focus(timeline, direction))
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
turn_page(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  tacho_timeline_set_scroll(timeline, timeline->scroll +
                                          direction * tacho_timeline_tracks_box(timeline).height * 9 / 10);
}

static void
step(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  if (!tacho_timeline_step(timeline, direction))
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
zoom_to_selection(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_zoom_to_selection(timeline);
}

static void
select_all(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_select_range(timeline, timeline->view.bounds.start, timeline->view.bounds.end);
}

static void
select_visible(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  const TachoSpan visible = tacho_viewport_span(&timeline->view);
  tacho_timeline_select_range(timeline, visible.start, visible.end);
}

static void
set_edge(TachoTimelineView *view, TachoTimeline *timeline, int edge)
{
  if (!tacho_timeline_set_range_edge(timeline, edge))
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
move_start(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  if (!tacho_timeline_move_range_edge(timeline, TACHO_EDGE_START, direction))
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
move_end(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  if (!tacho_timeline_move_range_edge(timeline, TACHO_EDGE_END, direction))
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
clear_selection(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_clear_selection(timeline);
}

static void
mark(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_toggle_mark(timeline);
}

static void
clear_marks(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  g_array_set_size(timeline->marks, 0);
}

static void
step_band(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  if (!tacho_timeline_step_band(timeline, direction))
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
go_back(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_go_back(timeline);
}

static void
selection_to_range(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  if (tacho_timeline_range_from_selected(timeline))
    gtk_widget_activate_action(GTK_WIDGET(view), "tables.open", NULL);
  else
    gtk_widget_error_bell(GTK_WIDGET(view));
}

static void
move_track(TachoTimelineView *view, TachoTimeline *timeline, int direction)
{
  timeline->was_led_to_focus = true;
  if (!tacho_timeline_move_track(timeline, timeline->focus, direction))
    gtk_widget_error_bell(GTK_WIDGET(view));
  tacho_timeline_reveal_track(timeline, timeline->focus);
}

static void
collapse_processes(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_collapse_processes(timeline);
}

typedef enum {
  OPTION_TALL,
  OPTION_FIT,
  OPTION_PIN,
  OPTION_COLLAPSE,
} TrackOption;

/* A letter acts on the track under the pointer, unless the keys are being used to move between tracks. */
static void
toggle_track_option(TachoTimelineView *view, TachoTimeline *timeline, int option)
{
  static const char *const actions[] = {
    [OPTION_TALL] = "tall", [OPTION_FIT] = "fit", [OPTION_PIN] = "pin", [OPTION_COLLAPSE] = "collapse"
  };
  if (timeline->hover.track != NULL && option != OPTION_COLLAPSE && !timeline->was_led_to_focus)
    timeline->focus = timeline->hover.track;
  g_autoptr(GSimpleActionGroup) group = tacho_track_actions_new(view);
  g_action_group_activate_action(G_ACTION_GROUP(group), actions[option], NULL);
}

static void
show_menu(TachoTimelineView *view, TachoTimeline *timeline, int unused)
{
  tacho_timeline_reveal_track(timeline, timeline->focus);
  const TachoBox box = tacho_timeline_track_box(timeline, timeline->focus);
  tacho_timeline_view_show_menu(view, box.x, CLAMP(box.y + box.height, 0, timeline->height));
}

static const struct {
  const char *action;
  const char *trigger; /* or NULL */
  void (*run)(TachoTimelineView *view, TachoTimeline *timeline, int number);
  int number;
} commands[] = {
  { "timeline.pan-left", "Left|KP_Left", pan, -1 },
  { "timeline.pan-right", "Right|KP_Right", pan, 1 },
  { "timeline.go-to-start", "Home|KP_Home", go_to_end, -1 },
  { "timeline.go-to-end", "End|KP_End", go_to_end, 1 },
  { "timeline.previous-track", "Up|KP_Up", move_focus, -1 },
  { "timeline.next-track", "Down|KP_Down", move_focus, 1 },
  { "timeline.page-up", "Page_Up|KP_Page_Up", turn_page, -1 },
  { "timeline.page-down", "Page_Down|KP_Page_Down", turn_page, 1 },
  { "timeline.previous-slice", "comma", step, -1 },
  { "timeline.next-slice", "period", step, 1 },
  { "timeline.zoom-to-selection", "f", zoom_to_selection },
  { "timeline.select-all", "<Control>a", select_all },
  { "timeline.select-visible", "<Shift>v", select_visible },
  { "timeline.start-range", "i", set_edge, TACHO_EDGE_START },
  { "timeline.end-range", "o", set_edge, TACHO_EDGE_END },
  { "timeline.start-earlier", "<Control>Left", move_start, -1 },
  { "timeline.start-later", "<Control>Right", move_start, 1 },
  { "timeline.end-earlier", "<Shift>Left", move_end, -1 },
  { "timeline.end-later", "<Shift>Right", move_end, 1 },
  { "timeline.clear-selection", "Escape", clear_selection },
  { "timeline.mark", "m", mark },
  { "timeline.clear-marks", NULL, clear_marks },
  { "timeline.toggle-tall", "t", toggle_track_option, OPTION_TALL },
  { "timeline.toggle-fit", "r", toggle_track_option, OPTION_FIT },
  { "timeline.toggle-pin", "p", toggle_track_option, OPTION_PIN },
  { "timeline.toggle-collapse", "Return|KP_Enter|space", toggle_track_option, OPTION_COLLAPSE },
  { "timeline.collapse-processes", NULL, collapse_processes },
  { "timeline.move-track-up", "<Alt>Up", move_track, -1 },
  { "timeline.move-track-down", "<Alt>Down", move_track, 1 },
  { "timeline.slice-above", "<Shift>Up", step_band, -1 },
  { "timeline.slice-below", "<Shift>Down", step_band, 1 },
  { "timeline.selection-to-range", "e", selection_to_range },
  { "timeline.go-back", "<Alt>Left|BackSpace|Back", go_back },
  { "timeline.show-menu", "Menu|<Shift>F10", show_menu },
};

static void
run_command(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TachoTimelineView *view = TACHO_TIMELINE_VIEW(widget);
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  for (size_t i = 0; i < G_N_ELEMENTS(commands) && timeline != NULL; i++) {
    if (strcmp(commands[i].action, action) == 0) {
      commands[i].run(view, timeline, commands[i].number);
      tacho_timeline_view_changed(view);
    }
  }
}

void
tacho_timeline_keys_install(GtkWidgetClass *view_class)
{
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    gtk_widget_class_install_action(view_class, commands[i].action, NULL, run_command);
    if (commands[i].trigger == NULL)
      continue;
    g_autoptr(GtkShortcut) shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(commands[i].trigger),
                                                       gtk_named_action_new(commands[i].action));
    gtk_widget_class_add_shortcut(view_class, shortcut);
  }
}
