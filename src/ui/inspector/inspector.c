#include "ui/inspector/inspector.h"

#include "timeline/selection.h"
#include "ui/inspector/details-view.h"
#include "ui/inspector/explanation-view.h"
#include "ui/inspector/findings-view.h"

#include <glib/gi18n.h>

struct _TachoInspector {
  AdwBin parent_instance;

  TachoHitList *hit_list;
  TachoExplanationView *explanation;
  GtkWidget *above_details;
  TachoDetailsView *details;
  TachoFindingsView *findings;

  TachoTimelineView *view;
  uint32_t question_serial;
};

G_DEFINE_FINAL_TYPE(TachoInspector, tacho_inspector, ADW_TYPE_BIN)

static guint subject_changed_signal;

static void
choose_parts(TachoInspector *self)
{
  const gboolean has_subject = gtk_widget_get_visible(GTK_WIDGET(self->hit_list)) ||
                               gtk_widget_get_visible(GTK_WIDGET(self->explanation)) ||
                               gtk_widget_get_visible(GTK_WIDGET(self->details));
  gtk_widget_set_visible(GTK_WIDGET(self->findings), !has_subject);
  gtk_widget_set_visible(self->above_details, gtk_widget_get_visible(GTK_WIDGET(self->explanation)) &&
                                                  gtk_widget_get_visible(GTK_WIDGET(self->details)));
  g_signal_emit(self, subject_changed_signal, 0, has_subject);
}

static void
on_selection_changed(TachoInspector *self, TachoTimelineView *view)
{
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  const bool has_details = tacho_details_view_show(self->details, view);
  /* The explanation of the selection gets all the room. */
  const bool is_explained =
      has_details && timeline->has_question && timeline->question.place.kind != TACHO_PLACE_NONE &&
      (tacho_place_equal(timeline->question.place, timeline->selected) ||
       tacho_place_equal(timeline->question.place, tacho_timeline_find_picked_original(timeline)));
  self->question_serial = timeline != NULL ? timeline->question_serial : 0;
  gtk_widget_set_visible(GTK_WIDGET(self->details), has_details && !is_explained);
  tacho_explanation_view_update(self->explanation, view);
  tacho_findings_view_update(self->findings, view);
  choose_parts(self);
}

static void
on_changed(TachoInspector *self, TachoTimelineView *view)
{
  if (tacho_timeline_view_get_timeline(view)->question_serial != self->question_serial)
    on_selection_changed(self, view);
  tacho_findings_view_update(self->findings, view);
}

void
tacho_inspector_follow(TachoInspector *self, TachoTimelineView *view)
{
  g_return_if_fail(TACHO_IS_INSPECTOR(self));
  self->view = view;
  g_signal_connect_object(view, "selection-changed", G_CALLBACK(on_selection_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(view, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

void
tacho_inspector_search_findings(TachoInspector *self, TachoSpecBindings *bindings)
{
  g_return_if_fail(TACHO_IS_INSPECTOR(self));
  tacho_findings_view_search(self->findings, bindings);
}

TachoHitList *
tacho_inspector_get_hit_list(TachoInspector *self)
{
  g_return_val_if_fail(TACHO_IS_INSPECTOR(self), NULL);
  return self->hit_list;
}

static gboolean
run_in_timeline(GtkWidget *widget, GVariant *action, gpointer user_data)
{
  GtkWidget *view = GTK_WIDGET(TACHO_INSPECTOR(widget)->view);
  return gtk_widget_grab_focus(view) &&
         gtk_widget_activate_action(view, g_variant_get_string(action, NULL), NULL);
}

static gboolean
on_escape(GtkWidget *widget, GVariant *action, gpointer user_data)
{
  return gtk_widget_get_focus_child(GTK_WIDGET(TACHO_INSPECTOR(widget)->explanation)) != NULL &&
         run_in_timeline(widget, action, NULL);
}

static void
tacho_inspector_class_init(TachoInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  subject_changed_signal = g_signal_new("subject-changed", TACHO_TYPE_INSPECTOR, G_SIGNAL_RUN_LAST, 0, NULL,
                                        NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  g_type_ensure(TACHO_TYPE_DETAILS_VIEW);
  g_type_ensure(TACHO_TYPE_EXPLANATION_VIEW);
  g_type_ensure(TACHO_TYPE_FINDINGS_VIEW);
  g_type_ensure(TACHO_TYPE_HIT_LIST);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_y, 0, run_in_timeline, "s", "timeline.why");
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, on_escape, "s", "timeline.clear-selection");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/inspector/inspector.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoInspector, hit_list);
  gtk_widget_class_bind_template_child(widget_class, TachoInspector, details);
  gtk_widget_class_bind_template_child(widget_class, TachoInspector, above_details);
  gtk_widget_class_bind_template_child(widget_class, TachoInspector, explanation);
  gtk_widget_class_bind_template_child(widget_class, TachoInspector, findings);
  gtk_widget_class_bind_template_callback(widget_class, choose_parts);
}

static void
tacho_inspector_init(TachoInspector *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Inspector"), -1);
}
