#include "ui/details-panel.h"

#include "base/format.h"
#include "timeline/selection.h"

#include <glib/gi18n.h>

enum {
  WIDEST_VALUE_CHARS = 36
};

struct _TachoDetailsPanel {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkLabel *timestamp;
  GtkButton *cause_button;
  GtkFlowBox *fields;

  TachoTimelineView *view;
  TachoSliceRef cause;
};

G_DEFINE_FINAL_TYPE(TachoDetailsPanel, tacho_details_panel, ADW_TYPE_BIN)

static void
add_field(TachoDetailsPanel *self, const char *name, const char *text)
{
  GtkWidget *caption = g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, NULL);
  GtkWidget *value =
      g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "selectable", TRUE, "focusable", FALSE,
                   "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", WIDEST_VALUE_CHARS, NULL);
  gtk_widget_set_css_classes(caption, (const char *[]){ "caption", "dim-label", NULL });
  gtk_widget_add_css_class(value, "numeric");
  if (g_utf8_strlen(text, -1) > WIDEST_VALUE_CHARS)
    gtk_widget_set_tooltip_text(value, text);

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  gtk_box_append(GTK_BOX(box), caption);
  gtk_box_append(GTK_BOX(box), value);
  gtk_flow_box_append(self->fields, box);
  gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_widget_get_parent(box)), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 name, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static void
take_field(TachoDetailsPanel *self, const char *name, char *text_or_null)
{
  add_field(self, name, text_or_null != NULL ? text_or_null : _("Unknown"));
  g_free(text_or_null);
}

static void
show_slice(TachoDetailsPanel *self, const TachoTrace *trace, TachoSliceRef ref)
{
  const TachoSlice slice = tacho_slice_read(trace, ref);
  g_autofree char *thread = tacho_thread_dup_label(trace, slice.thread);
  g_autofree char *title = g_strdup_printf(_("%s on CPU %u"), thread, ref.cpu);
  gtk_label_set_text(self->title, title);

  take_field(self, _("Process"), tacho_process_dup_label(trace, slice.thread));
  add_field(self, _("Start"), tacho_format_instant(slice.start - trace->start).text);
  take_field(self, _("Duration"), tacho_slice_dup_duration(&slice));
  take_field(self, _("Priority"), tacho_slice_dup_priority(&slice));
  take_field(self, _("End state"), tacho_slice_dup_end_state(&slice));
  take_field(self, tacho_slice_cause_title(&slice), tacho_slice_dup_cause(trace, &slice));
  take_field(self, _("Waited for a CPU"), tacho_slice_dup_wait(&slice));

  self->cause = tacho_slice_find_cause(trace, &slice);
  gtk_button_set_label(self->cause_button,
                       slice.cause == TACHO_READY_PREEMPTED ? _("_Go to Preemptor") : _("_Go to Waker"));
}

static void
show_range(TachoDetailsPanel *self, const TachoTrace *trace, TachoSpan range)
{
  gtk_label_set_text(self->title, _("Selected Range"));
  add_field(self, _("Start"), tacho_format_instant(range.start - trace->start).text);
  add_field(self, _("End"), tacho_format_instant(range.end - trace->start).text);
  add_field(self, _("Duration"), tacho_format_duration(range.end - range.start).text);
}

void
tacho_details_panel_show(TachoDetailsPanel *self, TachoTimelineView *view)
{
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  self->view = view;
  self->cause = TACHO_NO_SLICE;
  for (GtkWidget *field; (field = gtk_widget_get_first_child(GTK_WIDGET(self->fields))) != NULL;)
    gtk_flow_box_remove(self->fields, field);

  TachoSpan span = { 0, 0 };
  const bool has_selection = timeline != NULL && tacho_timeline_get_selection(timeline, &span);
  if (has_selection && timeline->slice.row != TACHO_NO_ROW)
    show_slice(self, timeline->trace, timeline->slice);
  else if (has_selection)
    show_range(self, timeline->trace, span);
  g_autofree char *timestamp = g_strdup_printf("@%" G_GINT64_FORMAT, span.start);
  gtk_label_set_text(self->timestamp, timestamp);
  gtk_widget_set_visible(GTK_WIDGET(self->cause_button), self->cause.row != TACHO_NO_ROW);
  gtk_widget_set_visible(GTK_WIDGET(self), has_selection);
}

static void
on_go_to_cause(TachoDetailsPanel *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  tacho_timeline_view_go_to_slice(self->view, self->cause);
}

static void
on_zoom(TachoDetailsPanel *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self->view), "timeline.zoom-to-selection", NULL);
}

static void
on_clear(TachoDetailsPanel *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  gtk_widget_activate_action(GTK_WIDGET(self->view), "timeline.clear-selection", NULL);
}

static void
tacho_details_panel_class_init(TachoDetailsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/details-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsPanel, title);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsPanel, timestamp);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsPanel, cause_button);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsPanel, fields);
  gtk_widget_class_bind_template_callback(widget_class, on_go_to_cause);
  gtk_widget_class_bind_template_callback(widget_class, on_zoom);
  gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void
tacho_details_panel_init(TachoDetailsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
