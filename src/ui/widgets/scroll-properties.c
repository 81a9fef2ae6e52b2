#include "ui/widgets/scroll-properties.h"

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

void
tacho_scroll_properties_override(GObjectClass *klass)
{
  g_object_class_override_property(klass, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(klass, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(klass, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(klass, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
drop_adjustment(GtkAdjustment **adjustment, gpointer widget)
{
  if (*adjustment != NULL)
    g_signal_handlers_disconnect_by_data(*adjustment, widget);
  g_clear_object(adjustment);
}

void
tacho_scroll_properties_set(TachoScrollProperties *self, guint id, const GValue *value, GCallback on_scrolled,
                            gpointer widget)
{
  if (id > PROP_VADJUSTMENT) {
    self->policies[id - PROP_HSCROLL_POLICY] = g_value_get_enum(value);
    return;
  }
  GtkAdjustment **adjustment = &self->adjustments[id - PROP_HADJUSTMENT];
  drop_adjustment(adjustment, widget);
  if (g_value_get_object(value) == NULL)
    return;
  *adjustment = g_object_ref_sink(g_value_get_object(value));
  if (id == PROP_VADJUSTMENT)
    g_signal_connect_swapped(*adjustment, "value-changed", on_scrolled, widget);
}

void
tacho_scroll_properties_get(const TachoScrollProperties *self, guint id, GValue *value)
{
  if (id > PROP_VADJUSTMENT)
    g_value_set_enum(value, self->policies[id - PROP_HSCROLL_POLICY]);
  else
    g_value_set_object(value, self->adjustments[id - PROP_HADJUSTMENT]);
}

void
tacho_scroll_properties_clear(TachoScrollProperties *self, gpointer widget)
{
  drop_adjustment(&self->adjustments[GTK_ORIENTATION_HORIZONTAL], widget);
  drop_adjustment(&self->adjustments[GTK_ORIENTATION_VERTICAL], widget);
}
