#include "ui/timeline/timeline-view.h"

#include "timeline/hover.h"
#include "timeline/marks.h"
#include "timeline/paint/overlay.h"
#include "timeline/preview.h"
#include "timeline/selection.h"
#include "timeline/speech.h"
#include "timeline/tooltip.h"
#include "ui/compat/style.h"
#include "ui/timeline/lane-fitter.h"
#include "ui/timeline/note-editor.h"
#include "ui/timeline/tile-nodes.h"
#include "ui/timeline/timeline-actions.h"
#include "ui/timeline/timeline-host.h"
#include "ui/timeline/timeline-keys.h"
#include "ui/timeline/timeline-pointer.h"
#include "ui/timeline/track-actions.h"
#include "ui/timeline/track-loader.h"
#include "ui/widgets/pixel-grid.h"
#include "ui/widgets/scroll-properties.h"

#include <adwaita.h>
#include <glib/gi18n.h>

enum {
  TOOLTIP_OFFSET = 16,
  /* The window's bars, the overview, the ruler and two headings. */
  LINES_AROUND_TRACKS = 15,
};

struct _TachoTimelineView {
  GtkWidget parent_instance;

  GtkWidget *tooltip;
  GtkLabel *tooltip_title;
  GtkLabel *tooltip_body;
  GtkPopover *menu;
  TachoNoteEditor *note_editor;

  TachoScrollProperties scrolling;

  TachoTimeline *timeline;
  TachoTrackLoader *loader;
  TachoLaneFitter lane_fitter;
  TachoPlace awaited; /* gone to before its track was built */
  TachoTextCache *text_cache;
  guint font_serial;
  TachoTileCache *pictures;

  bool has_pointer;
  bool pointer_hovers;
  graphene_point_t pointer;

  /* As last announced. */
  TachoPlace selected;
  TachoHover picked;
  bool can_go_back;
  TachoSpan range;
  bool is_dragging_range;
  uint32_t chosen_serial;
  TachoSpeechInputs spoken;
};

static void scrollable_init(GtkScrollableInterface *iface);
static void host_init(TachoTimelineHostInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(TachoTimelineView, tacho_timeline_view, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, scrollable_init)
                                  G_IMPLEMENT_INTERFACE(TACHO_TYPE_TIMELINE_HOST, host_init))

static guint changed_signal, selection_changed_signal, scope_changed_signal, bindings_changed_signal;

static void
forget_pictures(TachoTimelineView *self)
{
  g_clear_pointer(&self->pictures, tacho_tile_cache_free);
  g_clear_pointer(&self->text_cache, tacho_text_cache_free);
}

static void
update_style(TachoTimelineView *self)
{
  PangoContext *fonts = gtk_widget_get_pango_context(GTK_WIDGET(self));
  if (self->text_cache == NULL || pango_context_get_serial(fonts) != self->font_serial) {
    forget_pictures(self);
    self->font_serial = pango_context_get_serial(fonts);
    self->text_cache = tacho_widget_new_text_cache(self);
    self->pictures = tacho_tile_nodes_new_cache(GTK_WIDGET(self));
  }
  const TachoTheme *theme = tacho_current_theme();
  const int line_height = tacho_text_cache_line_height(self->text_cache);
  /* By the window and not by this widget, or the tracks would jump when a panel opens. */
  const int room = gtk_widget_get_height(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)))) -
                   LINES_AROUND_TRACKS * line_height;
  tacho_timeline_set_style(
      self->timeline, (TachoStyle){ theme, tacho_widget_get_scale(GTK_WIDGET(self)), line_height, room });
}

static void
update_adjustment(TachoTimelineView *self)
{
  const TachoTimeline *timeline = self->timeline;
  const int page = tacho_timeline_tracks_box(timeline).height;
  if (self->scrolling.adjustments[GTK_ORIENTATION_VERTICAL] != NULL)
    gtk_adjustment_configure(self->scrolling.adjustments[GTK_ORIENTATION_VERTICAL], timeline->scroll, 0,
                             MAX(tacho_timeline_content_height(timeline), page),
                             2 * timeline->style.line_height, 0.9 * page, page);
}

static void
update_hover(TachoTimelineView *self)
{
  if (tacho_timeline_is_reading(self->timeline))
    tacho_timeline_hover_read_time(self->timeline);
  else if (self->has_pointer && self->pointer_hovers)
    tacho_timeline_hover_at(self->timeline, self->pointer.x, self->pointer.y);
  else
    tacho_timeline_clear_hover(self->timeline);

  g_autofree char *text = tacho_timeline_dup_tooltip(self->timeline);
  gtk_widget_set_visible(self->tooltip, text != NULL);
  if (text == NULL)
    return;
  g_auto(GStrv) lines = g_strsplit(text, "\n", 2);
  const char *body = lines[1] != NULL ? lines[1] : "";
  /* Setting even the same text lays the window out again. */
  if (strcmp(gtk_label_get_text(self->tooltip_title), lines[0]) != 0)
    gtk_label_set_text(self->tooltip_title, lines[0]);
  if (strcmp(gtk_label_get_text(self->tooltip_body), body) != 0)
    gtk_label_set_text(self->tooltip_body, body);
  gtk_widget_set_visible(GTK_WIDGET(self->tooltip_body), *body != '\0');
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

/* A screen reader speaks the focused widget's description whenever that changes. */
static void
update_speech(TachoTimelineView *self)
{
  const TachoTimeline *timeline = self->timeline;
  const TachoSpeechInputs inputs = tacho_timeline_get_speech_inputs(timeline);
  if (tacho_speech_inputs_equal(&inputs, &self->spoken))
    return;
  g_autofree char *text = tacho_timeline_dup_speech(timeline, timeline->range.start != self->range.start ||
                                                                  timeline->range.end != self->range.end);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  self->spoken = inputs;
}

static void
announce_changes(TachoTimelineView *self)
{
  const TachoTimeline *timeline = self->timeline;
  if (!tacho_place_equal(timeline->selected, self->selected) ||
      timeline->picked.track != self->picked.track || timeline->picked.time != self->picked.time ||
      tacho_timeline_can_go_back(timeline) != self->can_go_back) {
    self->selected = timeline->selected;
    self->picked = timeline->picked;
    self->can_go_back = tacho_timeline_can_go_back(timeline);
    g_signal_emit(self, selection_changed_signal, 0);
  }
  if (timeline->range.start != self->range.start || timeline->range.end != self->range.end ||
      timeline->chosen_serial != self->chosen_serial ||
      timeline->is_dragging_range != self->is_dragging_range) {
    self->range = timeline->range;
    self->is_dragging_range = timeline->is_dragging_range;
    self->chosen_serial = timeline->chosen_serial;
    g_signal_emit(self, scope_changed_signal, 0);
  }
}

static void
show_if_awaited(TachoTimelineView *self)
{
  TachoTimeline *timeline = self->timeline;
  const TachoTrack *track = tacho_timeline_track_of(timeline, self->awaited);
  if (track == NULL || !tacho_track_is_ready(timeline->trace, track))
    return;
  if (tacho_place_equal(self->awaited, timeline->selected))
    tacho_timeline_show_selection(timeline);
  self->awaited = TACHO_NOWHERE;
}

void
tacho_timeline_view_changed(TachoTimelineView *self)
{
  const TachoTimeline *timeline = self->timeline;
  GtkWidget *widget = GTK_WIDGET(self);
  TachoSpan selection;
  tacho_track_loader_update(self->loader);
  show_if_awaited(self);
  update_adjustment(self);
  update_hover(self);
  gtk_widget_action_set_enabled(widget, "timeline.zoom-to-selection",
                                tacho_timeline_get_selection(timeline, &selection));
  gtk_widget_action_set_enabled(widget, "timeline.selection-to-range",
                                timeline->selected.kind != TACHO_PLACE_NONE ||
                                    timeline->picked.track != NULL);
  gtk_widget_action_set_enabled(widget, "timeline.clear-marks", tacho_timeline_has_bare_marks(timeline));
  /* An answer without the slices would mislead. */
  gtk_widget_action_set_enabled(widget, "timeline.why", !tacho_trace_is_preview(timeline->trace));
  gtk_widget_action_set_enabled(widget, "timeline.go-back", tacho_timeline_can_go_back(timeline));
  update_speech(self);
  tacho_lane_fitter_update(&self->lane_fitter, self->has_pointer && !self->pointer_hovers,
                           self->has_pointer ? (double)self->pointer.y : -1);
  announce_changes(self);
  g_signal_emit(self, changed_signal, 0);
  gtk_widget_queue_draw(widget);
}

static void
on_tracks_loaded(gpointer user_data)
{
  tacho_timeline_view_changed(user_data);
  g_signal_emit(user_data, selection_changed_signal, 0);
}

static void
drop_timeline(TachoTimelineView *self)
{
  forget_pictures(self);
  self->spoken = (TachoSpeechInputs){ 0 };
  tacho_lane_fitter_stop(&self->lane_fitter);
  g_clear_pointer(&self->loader, tacho_track_loader_free);
  g_clear_pointer(&self->timeline, tacho_timeline_free);
}

/* A drag holds on to a track. */
static void
end_gestures(TachoTimelineView *self)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(self));
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_GESTURE(controller))
      gtk_event_controller_reset(controller);
  }
}

void
tacho_timeline_view_take_timeline(TachoTimelineView *self, TachoTimeline *timeline)
{
  gtk_popover_popdown(GTK_POPOVER(self->note_editor));
  end_gestures(self);
  drop_timeline(self);
  self->selected = self->awaited = TACHO_NOWHERE;
  /* An insensitive widget gets no input, so the handlers can count on a timeline. */
  gtk_widget_set_sensitive(GTK_WIDGET(self), timeline != NULL);
  g_signal_emit(self, selection_changed_signal, 0);
  if (timeline == NULL)
    return;
  self->timeline = timeline;
  self->loader = tacho_track_loader_new(self->timeline, on_tracks_loaded, self);
  tacho_timeline_view_changed(self);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

void
tacho_timeline_view_complete_preview(TachoTimelineView *self, TachoTimeline *whole)
{
  tacho_timeline_complete_preview(self->timeline, whole);
  tacho_timeline_view_changed(self);
  g_signal_emit(self, selection_changed_signal, 0);
}

TachoTimeline *
tacho_timeline_view_get_timeline(TachoTimelineView *self)
{
  return self->timeline;
}

void
tacho_timeline_view_set_bindings(TachoTimelineView *self, TachoSpecBindings *bindings)
{
  tacho_timeline_set_bindings(self->timeline, bindings);
  tacho_timeline_view_changed(self);
  g_signal_emit(self, bindings_changed_signal, 0);
}

void
tacho_timeline_view_set_pointer(TachoTimelineView *self, double x, double y, bool hovers)
{
  const graphene_point_t pointer = GRAPHENE_POINT_INIT((float)x, (float)y);
  /* GTK also repeats the last motion after a layout. */
  self->timeline->has_read_time &= graphene_point_equal(&pointer, &self->pointer);
  self->has_pointer = true;
  self->pointer_hovers = hovers;
  self->pointer = pointer;
  tacho_timeline_view_changed(self);
}

void
tacho_timeline_view_unset_pointer(TachoTimelineView *self)
{
  self->has_pointer = false;
  if (self->timeline != NULL)
    tacho_timeline_view_changed(self);
}

void
tacho_timeline_view_zoom(TachoTimelineView *self, double factor)
{
  TachoViewport *view = &self->timeline->view;
  TachoSpan selection;
  double x = -1;
  if (self->has_pointer)
    x = MAX((double)self->pointer.x - tacho_timeline_tracks_box(self->timeline).x, 0);
  else if (tacho_timeline_get_selection(self->timeline, &selection))
    x = tacho_viewport_x(view, selection.start + (selection.end - selection.start) / 2);
  tacho_viewport_zoom(view, factor, x >= 0 && x <= view->width ? x : view->width / 2.0);
  tacho_timeline_view_changed(self);
}

void
tacho_timeline_view_go_to(TachoTimelineView *self, TachoPlace place)
{
  if (place.kind == TACHO_PLACE_CPU_SLICE &&
      !atomic_load(&tacho_trace_cpu(self->timeline->trace, place.id)->sched_indexed))
    return;
  tacho_timeline_go_to(self->timeline, place);
  self->awaited = place.kind == TACHO_PLACE_STATE ? place : TACHO_NOWHERE;
  tacho_timeline_view_changed(self);
}

void
tacho_timeline_view_edit_note(TachoTimelineView *self, TachoSpan span)
{
  tacho_note_editor_open(self->note_editor, span);
}

GMenuModel *
tacho_timeline_view_get_menu(TachoTimelineView *self)
{
  return gtk_popover_menu_get_menu_model(GTK_POPOVER_MENU(self->menu));
}

GActionGroup *
tacho_timeline_view_aim_track_actions(TachoTimelineView *self)
{
  g_autoptr(GSimpleActionGroup) actions = tacho_track_actions_new(TACHO_TIMELINE_HOST(self));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "track", G_ACTION_GROUP(actions));
  return G_ACTION_GROUP(actions);
}

void
tacho_timeline_view_show_menu(TachoTimelineView *self, double x, double y)
{
  tacho_timeline_view_aim_track_actions(self);
  gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){ (int)x, (int)y, 1, 1 });
  gtk_popover_popup(self->menu);
}

static graphene_rect_t
to_rect(TachoBox box)
{
  return GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height);
}

static GdkRGBA
to_rgba(TachoColor color, float alpha)
{
  return (GdkRGBA){ tacho_color_channel(color, 0), tacho_color_channel(color, 1),
                    tacho_color_channel(color, 2), alpha };
}

static void
snapshot_shape(TachoTimelineView *self, const TachoShape *shape, GtkSnapshot *snapshot)
{
  const TachoStyle *style = &self->timeline->style;
  const TachoBox device = tacho_shape_get_device_box(shape, style->scale);
  if (device.width <= 0 || device.height <= 0)
    return;
  const graphene_rect_t visible = to_rect(device);
  if (shape->kind == TACHO_SHAPE_RECTANGLE) {
    const GdkRGBA color = to_rgba(shape->color, shape->alpha);
    gtk_snapshot_append_color(snapshot, &color, &visible);
    return;
  }
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &visible);
  cairo_scale(cr, style->scale, style->scale);
  tacho_shape_paint(shape, style, self->text_cache, cr);
  cairo_destroy(cr);
}

static void
tacho_timeline_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TachoTimelineView *self = TACHO_TIMELINE_VIEW(widget);
  TachoTimeline *timeline = self->timeline;
  if (timeline == NULL)
    return;
  update_style(self);
  timeline->show_focus = gtk_widget_has_visible_focus(widget);

  gtk_snapshot_save(snapshot);
  tacho_pixel_grid_enter(widget, snapshot);

  /* Below the last track. */
  const int bottom = tacho_timeline_tracks_box(timeline).y + tacho_timeline_content_height(timeline);
  const graphene_rect_t rest = to_rect(tacho_box_to_device(
      (TachoBox){ 0, bottom, timeline->width, timeline->height - bottom }, timeline->style.scale));
  const GdkRGBA backdrop = to_rgba(timeline->style.theme->gutter, 1);
  if (bottom < timeline->height)
    gtk_snapshot_append_color(snapshot, &backdrop, &rest);

  g_autoptr(GArray) pictures = tacho_tile_cache_update(self->pictures, timeline, self->text_cache);
  for (guint i = 0; i < pictures->len; i++)
    tacho_tile_nodes_append(&g_array_index(pictures, TachoPlacedTile, i), snapshot);
  g_autoptr(GArray) shapes = tacho_overlay_lay_out(timeline, self->text_cache);
  for (guint i = 0; i < shapes->len; i++)
    snapshot_shape(self, &g_array_index(shapes, TachoShape, i), snapshot);
  gtk_snapshot_restore(snapshot);
  gtk_widget_snapshot_child(widget, self->tooltip, snapshot);
}

/* After the pointer, or before it when there is no room. */
static int
place_beside(float pointer, int size, int room)
{
  const int after = (int)pointer + TOOLTIP_OFFSET;
  return after + size <= room ? after : MAX((int)pointer - TOOLTIP_OFFSET - size, 0);
}

static graphene_point_t
find_tooltip_anchor(TachoTimelineView *self)
{
  const TachoTimeline *timeline = self->timeline;
  if (!tacho_timeline_is_reading(timeline))
    return self->pointer;
  const TachoBox box = tacho_timeline_track_box(timeline, timeline->focus);
  return GRAPHENE_POINT_INIT(
      (float)(box.x + CLAMP(tacho_viewport_x(&timeline->view, timeline->read_time), 0, box.width)),
      (float)CLAMP(box.y + box.height / 2, 0, timeline->height));
}

static gboolean
on_pointer_covered(GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  tacho_timeline_view_unset_pointer(TACHO_TIMELINE_VIEW(widget));
  return G_SOURCE_REMOVE;
}

static void
tacho_timeline_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TachoTimelineView *self = TACHO_TIMELINE_VIEW(widget);
  TachoTimeline *timeline = self->timeline;
  if (timeline == NULL)
    return;
  const int height_before = timeline->height;
  update_style(self);
  tacho_timeline_set_size(timeline, width, height);
  tacho_timeline_uncover_selection(timeline, height_before);
  /* GTK tells of no leaving when a panel opens under a resting pointer. */
  if (self->has_pointer && height < height_before && self->pointer.y >= (float)height)
    gtk_widget_add_tick_callback(widget, on_pointer_covered, NULL, NULL);
  tacho_track_loader_update(self->loader);
  update_adjustment(self);

  if (gtk_widget_should_layout(self->tooltip)) {
    GtkRequisition size;
    gtk_widget_get_preferred_size(self->tooltip, NULL, &size);
    const graphene_point_t anchor = find_tooltip_anchor(self);
    const GtkAllocation allocation = { place_beside(anchor.x, size.width, width),
                                       place_beside(anchor.y, size.height, height), size.width, size.height };
    gtk_widget_size_allocate(self->tooltip, &allocation, -1);
  }
  gtk_popover_present(self->menu);
  gtk_popover_present(GTK_POPOVER(self->note_editor));
}

static void
on_scrolled(TachoTimelineView *self, GtkAdjustment *adjustment)
{
  const int scroll = (int)gtk_adjustment_get_value(adjustment);
  if (self->timeline == NULL || scroll == self->timeline->scroll)
    return;
  tacho_timeline_set_scroll(self->timeline, scroll);
  tacho_track_loader_update(self->loader);
  update_hover(self);
  g_signal_emit(self, changed_signal, 0);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Keeps the scrollbar beside the tracks. */
static gboolean
get_border(GtkScrollable *scrollable, GtkBorder *border)
{
  const TachoTimeline *timeline = TACHO_TIMELINE_VIEW(scrollable)->timeline;
  *border = (GtkBorder){ .top = (gint16)(timeline != NULL ? tacho_timeline_tracks_box(timeline).y : 0) };
  return TRUE;
}

static void
scrollable_init(GtkScrollableInterface *iface)
{
  iface->get_border = get_border;
}

static TachoTimeline *
host_get_timeline(TachoTimelineHost *host)
{
  return tacho_timeline_view_get_timeline(TACHO_TIMELINE_VIEW(host));
}

static void
host_changed(TachoTimelineHost *host)
{
  tacho_timeline_view_changed(TACHO_TIMELINE_VIEW(host));
}

static void
host_set_pointer(TachoTimelineHost *host, double x, double y, bool hovers)
{
  tacho_timeline_view_set_pointer(TACHO_TIMELINE_VIEW(host), x, y, hovers);
}

static void
host_unset_pointer(TachoTimelineHost *host)
{
  tacho_timeline_view_unset_pointer(TACHO_TIMELINE_VIEW(host));
}

static void
host_zoom(TachoTimelineHost *host, double factor)
{
  tacho_timeline_view_zoom(TACHO_TIMELINE_VIEW(host), factor);
}

static void
host_show_menu(TachoTimelineHost *host, double x, double y)
{
  tacho_timeline_view_show_menu(TACHO_TIMELINE_VIEW(host), x, y);
}

static void
host_edit_note(TachoTimelineHost *host, TachoSpan span)
{
  tacho_timeline_view_edit_note(TACHO_TIMELINE_VIEW(host), span);
}

static void
host_init(TachoTimelineHostInterface *iface)
{
  iface->edit_note = host_edit_note;
  iface->get_timeline = host_get_timeline;
  iface->changed = host_changed;
  iface->set_pointer = host_set_pointer;
  iface->unset_pointer = host_unset_pointer;
  iface->zoom = host_zoom;
  iface->show_menu = host_show_menu;
}

static void
tacho_timeline_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  tacho_scroll_properties_set(&TACHO_TIMELINE_VIEW(object)->scrolling, id, value, G_CALLBACK(on_scrolled),
                              object);
}

static void
tacho_timeline_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  tacho_scroll_properties_get(&TACHO_TIMELINE_VIEW(object)->scrolling, id, value);
}

static void
tacho_timeline_view_unmap(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(tacho_timeline_view_parent_class)->unmap(widget);
  forget_pictures(TACHO_TIMELINE_VIEW(widget));
}

static void
tacho_timeline_view_dispose(GObject *object)
{
  TachoTimelineView *self = TACHO_TIMELINE_VIEW(object);
  tacho_scroll_properties_clear(&self->scrolling, self);
  drop_timeline(self);
  gtk_widget_dispose_template(GTK_WIDGET(self), TACHO_TYPE_TIMELINE_VIEW);
  G_OBJECT_CLASS(tacho_timeline_view_parent_class)->dispose(object);
}

static void
tacho_timeline_view_class_init(TachoTimelineViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  object_class->dispose = tacho_timeline_view_dispose;
  object_class->get_property = tacho_timeline_view_get_property;
  object_class->set_property = tacho_timeline_view_set_property;
  widget_class->size_allocate = tacho_timeline_view_size_allocate;
  widget_class->snapshot = tacho_timeline_view_snapshot;
  widget_class->unmap = tacho_timeline_view_unmap;

  tacho_scroll_properties_override(object_class);
  changed_signal = g_signal_new("changed", TACHO_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  selection_changed_signal = g_signal_new("selection-changed", TACHO_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0,
                                          NULL, NULL, NULL, G_TYPE_NONE, 0);
  scope_changed_signal = g_signal_new("scope-changed", TACHO_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                      NULL, NULL, G_TYPE_NONE, 0);
  bindings_changed_signal = g_signal_new("bindings-changed", TACHO_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure(TACHO_TYPE_NOTE_EDITOR);
  gtk_widget_class_set_css_name(widget_class, "timeline");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/timeline/timeline-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoTimelineView, tooltip);
  gtk_widget_class_bind_template_child(widget_class, TachoTimelineView, tooltip_title);
  gtk_widget_class_bind_template_child(widget_class, TachoTimelineView, tooltip_body);
  gtk_widget_class_bind_template_child(widget_class, TachoTimelineView, menu);
  gtk_widget_class_bind_template_child(widget_class, TachoTimelineView, note_editor);
  tacho_timeline_actions_install(widget_class);
}

/* One for all views, since GTK 4.8 never frees a menu that is part of a template. */
static GMenuModel *
get_menu_model(void)
{
  static GtkBuilder *builder;
  if (builder == NULL)
    builder = gtk_builder_new_from_resource("/org/tacho/Tacho/ui/timeline/timeline-menu.ui");
  return G_MENU_MODEL(gtk_builder_get_object(builder, "context_menu"));
}

static void
tacho_timeline_view_init(TachoTimelineView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->menu), get_menu_model());
  self->lane_fitter.view = TACHO_TIMELINE_HOST(self);
  tacho_timeline_view_take_timeline(self, NULL);
  tacho_timeline_keys_attach(TACHO_TIMELINE_HOST(self));
  tacho_timeline_pointer_attach(TACHO_TIMELINE_HOST(self));
  tacho_widget_follow_theme(self);
  tacho_pixel_grid_follow(self);
  g_signal_connect(self, "state-flags-changed", G_CALLBACK(gtk_widget_queue_draw), NULL);
}
