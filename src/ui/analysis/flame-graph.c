#include "ui/analysis/flame-graph.h"

#include "timeline/charts/flame-painter.h"
#include "ui/compat/style.h"
#include "ui/widgets/pixel-grid.h"
#include "ui/widgets/scroll-properties.h"

#include <adwaita.h>

struct _TachoFlameGraph {
  GtkWidget parent_instance;

  TachoFlame flame;
  const TachoTrace *trace;
  TachoWeight weight;

  TachoScrollProperties scrolling;
  TachoTextCache *text_cache;
  guint font_serial;
  bool has_pointer;
  graphene_point_t pointer;
  uint32_t hovered;
  GtkLabel *tip; /* GTK's own would be as wide as the longest word */
};

G_DEFINE_FINAL_TYPE_WITH_CODE(TachoFlameGraph, tacho_flame_graph, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

enum {
  TIP_CHARS = 70
};

static guint moved_signal;

static int
row_height(TachoFlameGraph *self)
{
  PangoContext *fonts = gtk_widget_get_pango_context(GTK_WIDGET(self));
  if (self->text_cache == NULL || self->font_serial != pango_context_get_serial(fonts)) {
    g_clear_pointer(&self->text_cache, tacho_text_cache_free);
    self->font_serial = pango_context_get_serial(fonts);
    self->text_cache = tacho_widget_new_text_cache(self);
  }
  return tacho_flame_row_height(self->text_cache);
}

static int
get_scroll(TachoFlameGraph *self)
{
  GtkAdjustment *adjustment = self->scrolling.adjustments[GTK_ORIENTATION_VERTICAL];
  return adjustment != NULL ? (int)gtk_adjustment_get_value(adjustment) : 0;
}

static void
scroll_to(TachoFlameGraph *self, int scroll)
{
  const int page = gtk_widget_get_height(GTK_WIDGET(self)), row = row_height(self);
  const double content = self->flame.tree != NULL ? (double)self->flame.tree->rows * row : 0;
  if (self->scrolling.adjustments[GTK_ORIENTATION_VERTICAL] != NULL)
    gtk_adjustment_configure(self->scrolling.adjustments[GTK_ORIENTATION_VERTICAL], scroll, 0,
                             MAX(content, page), row, 0.9 * page, page);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const TachoFlame *
tacho_flame_graph_get_flame(TachoFlameGraph *self)
{
  g_return_val_if_fail(TACHO_IS_FLAME_GRAPH(self), NULL);
  return &self->flame;
}

static GdkRectangle
area_of(TachoFlameGraph *self, const TachoFlameBar *bar)
{
  const int height = row_height(self);
  return (GdkRectangle){ bar->left, (int)bar->row * height - get_scroll(self), bar->right - bar->left,
                         height };
}

GdkRectangle
tacho_flame_graph_get_area(TachoFlameGraph *self, uint32_t node)
{
  g_return_val_if_fail(TACHO_IS_FLAME_GRAPH(self), (GdkRectangle){ 0 });
  const TachoFlameBar bar = tacho_flame_place(&self->flame, gtk_widget_get_width(GTK_WIDGET(self)), node);
  return area_of(self, &bar);
}

static bool
find_bar(TachoFlameGraph *self, double x, double y, TachoFlameBar *bar)
{
  return self->flame.tree != NULL && y >= 0 &&
         tacho_flame_find_bar(&self->flame, gtk_widget_get_width(GTK_WIDGET(self)), (int)x,
                              (uint32_t)((y + get_scroll(self)) / row_height(self)), bar);
}

static void
update_hover(TachoFlameGraph *self)
{
  TachoFlameBar bar;
  const uint32_t node =
      self->has_pointer && find_bar(self, self->pointer.x, self->pointer.y, &bar) ? bar.node : TACHO_NO_NODE;
  if (node != self->hovered)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->hovered = node;
}

char *
tacho_flame_graph_dup_amount(TachoFlameGraph *self, uint64_t weight)
{
  return tacho_weight_dup_amount(self->trace, self->weight, weight);
}

char *
tacho_flame_graph_dup_description(TachoFlameGraph *self, uint32_t node)
{
  return tacho_flame_dup_description(&self->flame, &(TachoFlameBar){ node }, self->trace, self->weight);
}

static void
announce_move(TachoFlameGraph *self)
{
  g_autofree char *description = NULL;
  if (self->flame.tree != NULL)
    description = tacho_flame_graph_dup_description(self, self->flame.cursor);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description != NULL ? description : "", -1);
  update_hover(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit(self, moved_signal, 0);
}

/* With the rows next to it, so that its caller and callees show. */
static void
reveal_cursor(TachoFlameGraph *self)
{
  const GdkRectangle area = tacho_flame_graph_get_area(self, self->flame.cursor);
  const int below = area.y + 2 * area.height - gtk_widget_get_height(GTK_WIDGET(self));
  scroll_to(self, get_scroll(self) + MIN(area.y - area.height, MAX(below, 0)));
}

void
tacho_flame_graph_set_tree(TachoFlameGraph *self, TachoCallTree *tree_or_null, const TachoTrace *trace,
                           TachoWeight weight)
{
  g_return_if_fail(TACHO_IS_FLAME_GRAPH(self));
  const uint32_t zoom = self->flame.zoom;
  const bool is_alike = self->flame.tree != NULL && tree_or_null != NULL &&
                        self->flame.tree->is_inverted == tree_or_null->is_inverted;
  self->trace = trace;
  self->weight = weight;
  tacho_flame_set_tree(&self->flame, tree_or_null);
  scroll_to(self, is_alike ? get_scroll(self) : 0);
  if (is_alike && zoom != 0)
    reveal_cursor(self);
  announce_move(self);
}

void
tacho_flame_graph_set_search(TachoFlameGraph *self, const char *text)
{
  g_return_if_fail(TACHO_IS_FLAME_GRAPH(self));
  tacho_flame_set_search(&self->flame, text);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

bool
tacho_flame_graph_move(TachoFlameGraph *self, TachoFlameMove move)
{
  g_return_val_if_fail(TACHO_IS_FLAME_GRAPH(self), false);
  if (self->flame.tree == NULL)
    return false;
  const bool has_moved = tacho_flame_move(&self->flame, move);
  reveal_cursor(self);
  announce_move(self);
  return has_moved;
}

void
tacho_flame_graph_go_to(TachoFlameGraph *self, uint32_t node)
{
  g_return_if_fail(self->flame.tree != NULL && node < self->flame.tree->count);
  self->flame.cursor = node;
  reveal_cursor(self);
  announce_move(self);
}

static gboolean
on_key(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  const TachoFlameMove move = g_variant_get_int32(arguments);
  /* With nothing to undo, Escape is for the widgets around. An arrow would carry the focus away. */
  return tacho_flame_graph_move(TACHO_FLAME_GRAPH(widget), move) || move != TACHO_FLAME_ZOOM_ALL;
}

static void
on_click(TachoFlameGraph *self, int presses, double x, double y)
{
  TachoFlameBar bar;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (!find_bar(self, x, y, &bar))
    return;
  self->flame.zoom = self->flame.cursor = bar.node;
  announce_move(self);
}

static void
on_motion(TachoFlameGraph *self, double x, double y)
{
  self->has_pointer = true;
  self->pointer = (graphene_point_t){ (float)x, (float)y };
  update_hover(self);
}

static void
on_leave(TachoFlameGraph *self)
{
  self->has_pointer = false;
  update_hover(self);
}

static void
on_scrolled(TachoFlameGraph *self)
{
  update_hover(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean
tacho_flame_graph_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  TachoFlameGraph *self = TACHO_FLAME_GRAPH(widget);
  TachoFlameBar bar;
  if (by_keyboard || !find_bar(self, x, y, &bar))
    return FALSE;
  g_autofree char *text = tacho_flame_dup_description(&self->flame, &bar, self->trace, self->weight);
  /* GTK centres a tooltip on its area, which in a wide bar would be far from the pointer. */
  GdkRectangle area = area_of(self, &bar);
  gdk_rectangle_intersect(&area, &(GdkRectangle){ x - 3 * area.height, area.y, 6 * area.height, area.height },
                          &area);
  gtk_label_set_text(self->tip, text);
  gtk_tooltip_set_custom(tooltip, GTK_WIDGET(self->tip));
  gtk_tooltip_set_tip_area(tooltip, &area);
  return TRUE;
}

static void
tacho_flame_graph_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TachoFlameGraph *self = TACHO_FLAME_GRAPH(widget);
  const TachoBox box = { 0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget) };
  if (self->flame.tree == NULL || box.width == 0 || row_height(self) == 0)
    return;
  const TachoFlameLook look = {
    .theme = tacho_current_theme(),
    .scroll = get_scroll(self),
    .hovered = self->hovered,
    .shows_cursor = gtk_widget_has_visible_focus(widget) || self->flame.cursor != 0,
  };
  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)box.width, (float)box.height));
  TachoCanvas canvas;
  tacho_pixel_grid_begin_canvas(widget, &canvas, cr, self->text_cache);
  tacho_flame_paint(&self->flame, &look, &canvas);
  tacho_canvas_end(&canvas);
  cairo_destroy(cr);
}

static void
tacho_flame_graph_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  scroll_to(TACHO_FLAME_GRAPH(widget), get_scroll(TACHO_FLAME_GRAPH(widget)));
}

static void
tacho_flame_graph_state_flags_changed(GtkWidget *widget, GtkStateFlags before)
{
  GTK_WIDGET_CLASS(tacho_flame_graph_parent_class)->state_flags_changed(widget, before);
  gtk_widget_queue_draw(widget);
}

static void
tacho_flame_graph_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  tacho_scroll_properties_set(&TACHO_FLAME_GRAPH(object)->scrolling, id, value, G_CALLBACK(on_scrolled),
                              object);
}

static void
tacho_flame_graph_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  tacho_scroll_properties_get(&TACHO_FLAME_GRAPH(object)->scrolling, id, value);
}

static void
tacho_flame_graph_finalize(GObject *object)
{
  TachoFlameGraph *self = TACHO_FLAME_GRAPH(object);
  tacho_scroll_properties_clear(&self->scrolling, self);
  g_object_unref(self->tip);
  tacho_flame_clear(&self->flame);
  g_clear_pointer(&self->text_cache, tacho_text_cache_free);
  G_OBJECT_CLASS(tacho_flame_graph_parent_class)->finalize(object);
}

static void
add_keys(GtkWidgetClass *widget_class)
{
  static const struct {
    const char *trigger;
    TachoFlameMove move;
  } keys[] = {
    { "Left", TACHO_FLAME_LEFT },
    { "Right", TACHO_FLAME_RIGHT },
    { "Up", TACHO_FLAME_UP },
    { "Down", TACHO_FLAME_DOWN },
    { "Return|KP_Enter|space|plus|equal|KP_Add", TACHO_FLAME_ZOOM_IN },
    { "BackSpace|minus|KP_Subtract", TACHO_FLAME_ZOOM_OUT },
    { "Escape|Home", TACHO_FLAME_ZOOM_ALL },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    g_autoptr(GtkShortcut) shortcut =
        gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(keys[i].trigger),
                                        gtk_callback_action_new(on_key, NULL, NULL), "i", keys[i].move);
    gtk_widget_class_add_shortcut(widget_class, shortcut);
  }
}

static void
tacho_flame_graph_class_init(TachoFlameGraphClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  object_class->set_property = tacho_flame_graph_set_property;
  object_class->get_property = tacho_flame_graph_get_property;
  object_class->finalize = tacho_flame_graph_finalize;
  widget_class->snapshot = tacho_flame_graph_snapshot;
  widget_class->size_allocate = tacho_flame_graph_size_allocate;
  widget_class->query_tooltip = tacho_flame_graph_query_tooltip;
  widget_class->state_flags_changed = tacho_flame_graph_state_flags_changed;
  tacho_scroll_properties_override(object_class);
  moved_signal =
      g_signal_new("moved", TACHO_TYPE_FLAME_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  add_keys(widget_class);
}

static void
tacho_flame_graph_init(TachoFlameGraph *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkGesture *click = gtk_gesture_click_new();
  GtkEventController *motion = gtk_event_controller_motion_new();
  self->hovered = TACHO_NO_NODE;
  self->tip = g_object_ref_sink(g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                             "max-width-chars", TIP_CHARS, "xalign", 0.0, NULL));
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), self);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
  gtk_widget_add_controller(widget, motion);
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  tacho_widget_follow_theme(self);
  tacho_pixel_grid_follow(self);
}
