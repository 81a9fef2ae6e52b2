#include "ui/inspector/findings-view.h"

#include "analysis/findings/findings.h"
#include "base/format.h"
#include "timeline/marks.h"
#include "timeline/why.h"
#include "ui/inspector/lead-row.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>

enum {
  MOST_LISTED_MARKS = 200
};

struct _TachoFindingsView {
  AdwBin parent_instance;

  GtkListBox *findings;
  GtkLabel *no_findings;
  GtkListBox *notes;
  GtkWidget *no_notes;

  TachoTimelineView *view;
  const TachoTimeline *timeline; /* that it shows, and as of when: */
  uint32_t marks_serial;
  GCancellable *search;
  GArray *found; /* TachoTraceFinding */
};

G_DEFINE_FINAL_TYPE(TachoFindingsView, tacho_findings_view, ADW_TYPE_BIN)

static void
on_finding(TachoFindingsView *self, GtkListBoxRow *row)
{
  const TachoTraceFinding *finding =
      &g_array_index(self->found, TachoTraceFinding, gtk_list_box_row_get_index(row));
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  tacho_timeline_show_finding(tacho_timeline_view_get_timeline(self->view), finding);
  tacho_timeline_view_changed(self->view);
  if (finding->kind == TACHO_FINDING_OF_TOP_DOWN)
    gtk_widget_activate_action(GTK_WIDGET(self->view), "tables.topic", "s", "top-down");
}

static void
on_note(TachoFindingsView *self, GObject *row)
{
  tacho_timeline_show_mark(tacho_timeline_view_get_timeline(self->view),
                           *(const TachoSpan *)g_object_get_data(row, "target"));
  tacho_timeline_view_changed(self->view);
}

static void
on_edit(TachoFindingsView *self, GtkWidget *button)
{
  GObject *row = G_OBJECT(gtk_widget_get_ancestor(button, GTK_TYPE_LIST_BOX_ROW));
  const TachoSpan span = *(const TachoSpan *)g_object_get_data(row, "target");
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  tacho_timeline_view_edit_note(self->view, span);
}

static void
add_mark(TachoFindingsView *self, const TachoMark *mark)
{
  const TachoTrace *trace = self->timeline->trace;
  g_autofree char *when = mark->span.start < mark->span.end
                              ? tacho_range_dup_label(trace, mark->span.start, mark->span.end)
                              : g_strdup(tacho_format_instant(mark->span.start - trace->start).text);
  g_autofree char *text = tacho_printable(mark->text != NULL ? mark->text : _("Mark"));
  GtkWidget *edit = g_object_new(GTK_TYPE_BUTTON, "icon-name", "document-edit-symbolic", "has-frame", FALSE,
                                 "valign", GTK_ALIGN_CENTER, "tooltip-text", _("Edit the Note"), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(edit), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Edit the Note"), -1);
  g_signal_connect_swapped(edit, "clicked", G_CALLBACK(on_edit), self);
  GtkListBoxRow *row = tacho_lead_row_new(text, when);
  g_object_set_data_full(G_OBJECT(row), "target", g_memdup2(&mark->span, sizeof mark->span), g_free);
  gtk_box_append(GTK_BOX(gtk_list_box_row_get_child(row)), edit);
  gtk_list_box_append(self->notes, GTK_WIDGET(row));
}

static const char *
describe_no_findings(const TachoTimeline *timeline_or_null)
{
  const TachoTrace *trace = timeline_or_null != NULL ? timeline_or_null->trace : NULL;
  if (trace != NULL && trace->has_sched)
    return _("Nothing stands out. Select a slice and press Y to see why it took as long as it did.");
  return trace != NULL && tacho_trace_has_samples(trace)
             ? _("Nothing stands out. The tables at the bottom show what the samples hold.")
             : _("Nothing stands out.");
}

/* Takes them. NULL while they are worked out. */
static void
show_findings(TachoFindingsView *self, GArray *findings)
{
  const guint count = findings != NULL ? findings->len : 0;
  g_cancellable_cancel(self->search);
  tacho_list_box_clear(self->findings);
  g_clear_pointer(&self->found, g_array_unref);
  self->found = findings;
  for (guint i = 0; i < count; i++) {
    const TachoTraceFinding *finding = &g_array_index(findings, TachoTraceFinding, i);
    GtkListBoxRow *row = tacho_lead_row_new(finding->summary, finding->evidence);
    tacho_lead_row_add_heading(row, tacho_finding_kind_describe(finding->kind));
    gtk_list_box_append(self->findings, GTK_WIDGET(row));
  }
  gtk_widget_set_visible(GTK_WIDGET(self->findings), count > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->no_findings), count == 0);
  gtk_label_set_text(self->no_findings,
                     findings != NULL ? describe_no_findings(self->timeline) : _("Working…"));
}

static void
on_found(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoFindingsView) self = user_data;
  GArray *findings = tacho_findings_list_finish(result);
  if (findings != NULL)
    show_findings(self, findings);
}

void
tacho_findings_view_search(TachoFindingsView *self, TachoSpecBindings *bindings)
{
  g_return_if_fail(TACHO_IS_FINDINGS_VIEW(self) && bindings != NULL);
  g_cancellable_cancel(self->search);
  g_clear_object(&self->search);
  self->search = g_cancellable_new();
  tacho_findings_list_async(bindings, self->search, on_found, g_object_ref(self));
}

static void
list_marks(TachoFindingsView *self)
{
  const guint count = self->timeline != NULL ? MIN(self->timeline->marks->len, MOST_LISTED_MARKS) : 0;
  self->marks_serial = self->timeline != NULL ? self->timeline->marks_serial : 0;
  tacho_list_box_clear(self->notes);
  for (guint i = 0; i < count; i++)
    add_mark(self, &g_array_index(self->timeline->marks, TachoMark, i));
  gtk_widget_set_visible(GTK_WIDGET(self->notes), count > 0);
  gtk_widget_set_visible(self->no_notes, count == 0);
}

void
tacho_findings_view_update(TachoFindingsView *self, TachoTimelineView *view)
{
  g_return_if_fail(TACHO_IS_FINDINGS_VIEW(self));
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  const bool is_other = timeline != self->timeline;
  self->view = view;
  self->timeline = timeline;
  if (is_other)
    show_findings(self, NULL);
  if (is_other || (timeline != NULL && timeline->marks_serial != self->marks_serial))
    list_marks(self);
}

static void
tacho_findings_view_dispose(GObject *object)
{
  TachoFindingsView *self = TACHO_FINDINGS_VIEW(object);
  g_cancellable_cancel(self->search);
  g_clear_object(&self->search);
  g_clear_pointer(&self->found, g_array_unref);
  G_OBJECT_CLASS(tacho_findings_view_parent_class)->dispose(object);
}

static void
tacho_findings_view_class_init(TachoFindingsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = tacho_findings_view_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/inspector/findings-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoFindingsView, findings);
  gtk_widget_class_bind_template_child(widget_class, TachoFindingsView, no_findings);
  gtk_widget_class_bind_template_child(widget_class, TachoFindingsView, notes);
  gtk_widget_class_bind_template_child(widget_class, TachoFindingsView, no_notes);
  gtk_widget_class_bind_template_callback(widget_class, on_finding);
  gtk_widget_class_bind_template_callback(widget_class, on_note);
}

static void
tacho_findings_view_init(TachoFindingsView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
