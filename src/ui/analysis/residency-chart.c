#include "ui/analysis/residency-chart.h"

#include "timeline/charts/residency-bars.h"
#include "ui/compat/style.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/pixel-grid.h"

struct _TachoResidencyChart {
  GtkWidget parent_instance;

  TachoReportTable *table;
  TachoResidencyBars *bars;
  const TachoReport *report; /* which the bars keep */
};

G_DEFINE_FINAL_TYPE(TachoResidencyChart, tacho_residency_chart, GTK_TYPE_WIDGET)

void
tacho_residency_chart_show(TachoResidencyChart *self, TachoReport *report_or_null)
{
  g_clear_pointer(&self->bars, tacho_residency_bars_free);
  self->bars = report_or_null != NULL ? tacho_residency_bars_new(report_or_null) : NULL;
  self->report = report_or_null;
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

static TachoBox
get_box(GtkWidget *widget)
{
  return (TachoBox){ 0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget) };
}

/* The table takes a moment to follow a new report. */
static bool
is_in_step(TachoResidencyChart *self)
{
  return self->bars != NULL && tacho_report_table_get_report(self->table) == self->report;
}

static uint32_t
find_row(TachoResidencyChart *self, int x, int y)
{
  g_autoptr(TachoTextCache) text_cache = tacho_widget_new_text_cache(self);
  return is_in_step(self) ? tacho_residency_bars_find(self->bars, text_cache, get_box(GTK_WIDGET(self)), x, y)
                          : TACHO_NO_ROW;
}

static void
on_click(TachoResidencyChart *self, int presses, double x, double y)
{
  const uint32_t row = find_row(self, (int)x, (int)y);
  if (row != TACHO_NO_ROW)
    tacho_report_table_select(self->table, row);
}

static gboolean
tacho_residency_chart_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                    GtkTooltip *tooltip)
{
  TachoResidencyChart *self = TACHO_RESIDENCY_CHART(widget);
  const uint32_t row = find_row(self, x, y);
  if (row == TACHO_NO_ROW)
    return FALSE;
  g_autofree char *text = tacho_residency_bars_dup_description(self->bars, row);
  gtk_tooltip_set_text(tooltip, text);
  gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){ x, y, 1, 1 });
  return TRUE;
}

static void
tacho_residency_chart_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                              int *natural, int *minimum_baseline, int *natural_baseline)
{
  const TachoResidencyBars *bars = TACHO_RESIDENCY_CHART(widget)->bars;
  if (orientation == GTK_ORIENTATION_HORIZONTAL || bars == NULL)
    return;
  g_autoptr(TachoTextCache) text_cache = tacho_widget_new_text_cache(widget);
  *minimum = *natural = tacho_residency_bars_get_height(bars, text_cache);
}

static void
tacho_residency_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TachoResidencyChart *self = TACHO_RESIDENCY_CHART(widget);
  const TachoBox box = get_box(widget);
  if (self->bars == NULL || box.width == 0)
    return;
  g_autoptr(TachoTextCache) text_cache = tacho_widget_new_text_cache(widget);
  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)box.width, (float)box.height));
  TachoCanvas canvas;
  tacho_pixel_grid_begin_canvas(widget, &canvas, cr, text_cache);
  tacho_residency_bars_paint(self->bars, tacho_current_theme(),
                             is_in_step(self) ? tacho_report_table_get_selected(self->table) : TACHO_NO_ROW,
                             &canvas);
  tacho_canvas_end(&canvas);
  cairo_destroy(cr);
}

static void
tacho_residency_chart_finalize(GObject *object)
{
  g_clear_pointer(&TACHO_RESIDENCY_CHART(object)->bars, tacho_residency_bars_free);
  G_OBJECT_CLASS(tacho_residency_chart_parent_class)->finalize(object);
}

static void
tacho_residency_chart_class_init(TachoResidencyChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "table", TACHO_TYPE_REPORT_TABLE, offsetof(TachoResidencyChart, table));
  G_OBJECT_CLASS(klass)->finalize = tacho_residency_chart_finalize;
  widget_class->measure = tacho_residency_chart_measure;
  widget_class->snapshot = tacho_residency_chart_snapshot;
  widget_class->query_tooltip = tacho_residency_chart_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
tacho_residency_chart_init(TachoResidencyChart *self)
{
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  tacho_widget_follow_theme(self);
  tacho_pixel_grid_follow(self);
}
