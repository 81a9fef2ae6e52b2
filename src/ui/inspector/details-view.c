#include "ui/inspector/details-view.h"

#include "timeline/selection-details.h"
#include "timeline/selection.h"
#include "timeline/why.h"
#include "ui/inspector/fact-row.h"
#include "ui/widgets/widget-utils.h"

enum {
  /* With more rows than this, the tree of arguments begins folded. */
  MOST_UNFOLDED = 30
};

struct _TachoDetailsView {
  AdwBin parent_instance;

  GtkWidget *back;
  GtkWidget *why;
  GtkLabel *timestamp;
  GtkLabel *title;
  GtkListBox *facts;
  GtkFlowBox *links;
  GtkWidget *args_heading;
  GtkListBox *args;

  TachoTimelineView *view;
};

G_DEFINE_FINAL_TYPE(TachoDetailsView, tacho_details_view, ADW_TYPE_BIN)

static void
on_link(TachoDetailsView *self, GObject *button)
{
  const TachoPlace place = *(const TachoPlace *)g_object_get_data(button, "place");
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  tacho_timeline_view_go_to(self->view, place);
}

static void
add_link(TachoDetailsView *self, const TachoLink *link, bool is_preview)
{
  GtkWidget *button = gtk_button_new_with_mnemonic(link->label);
  gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))), PANGO_ELLIPSIZE_MIDDLE);
  gtk_widget_set_focus_on_click(button, FALSE);
  gtk_widget_set_sensitive(button, !is_preview || link->place.kind == TACHO_PLACE_CPU_SLICE);
  g_object_set_data_full(G_OBJECT(button), "place", g_memdup2(&link->place, sizeof link->place), g_free);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_link), self);
  gtk_flow_box_append(self->links,
                      g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", button, "focusable", FALSE, NULL));
}

/* Returns the list for its rows. */
static GtkListBox *
add_branch(GtkListBox *list, const char *name, bool is_unfolded)
{
  GtkListBox *inner = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *expander =
      g_object_new(GTK_TYPE_EXPANDER, "label-widget", label, "expanded", is_unfolded, "child", inner, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(expander), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(inner), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_list_box_append(list, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", expander, "activatable", FALSE,
                                         "focusable", FALSE, NULL));
  return inner;
}

static void
add_args(TachoDetailsView *self, const GArray *args)
{
  g_autoptr(GPtrArray) lists = g_ptr_array_new();
  g_ptr_array_add(lists, self->args);
  for (guint i = 0; i < args->len; i++) {
    const TachoArgRow *arg = &g_array_index(args, TachoArgRow, i);
    g_ptr_array_set_size(lists, (gint)arg->depth + 1);
    if (arg->value != NULL) {
      gtk_list_box_append(lists->pdata[arg->depth], tacho_fact_row_new(arg->name, arg->value));
      continue;
    }
    g_ptr_array_add(lists, add_branch(lists->pdata[arg->depth], arg->name,
                                      args->len <= MOST_UNFOLDED || arg->depth == 0));
  }
}

bool
tacho_details_view_show(TachoDetailsView *self, TachoTimelineView *view)
{
  g_return_val_if_fail(TACHO_IS_DETAILS_VIEW(self), false);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  self->view = view;
  if (gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL)
    gtk_widget_grab_focus(GTK_WIDGET(view));
  tacho_list_box_clear(self->facts);
  tacho_list_box_clear(self->args);
  for (GtkWidget *link; (link = gtk_widget_get_first_child(GTK_WIDGET(self->links))) != NULL;)
    gtk_flow_box_remove(self->links, link);
  g_autoptr(TachoDetails) details = timeline != NULL ? tacho_timeline_describe_selection(timeline) : NULL;
  if (details == NULL)
    return false;

  TachoSpan span;
  tacho_timeline_get_selection(timeline, &span);
  g_autofree char *timestamp = g_strdup_printf("@%" G_GINT64_FORMAT, span.start);
  gtk_label_set_text(self->title, details->title);
  gtk_label_set_text(self->timestamp, timestamp);
  gtk_widget_set_visible(self->back, tacho_timeline_can_go_back(timeline));
  const bool is_preview = tacho_trace_is_preview(timeline->trace);
  TachoQuestion question;
  gtk_widget_set_sensitive(self->why, !is_preview);
  gtk_widget_set_visible(self->why, tacho_timeline_find_question(timeline, &question));
  for (guint i = 0; i < details->fields->len; i++) {
    const TachoDetail *field = &g_array_index(details->fields, TachoDetail, i);
    gtk_list_box_append(self->facts, tacho_fact_row_new(field->label, field->text));
  }
  for (guint i = 0; i < details->links->len; i++)
    add_link(self, &g_array_index(details->links, TachoLink, i), is_preview);
  add_args(self, details->args);
  gtk_widget_set_visible(GTK_WIDGET(self->links), details->links->len > 0);
  gtk_widget_set_visible(self->args_heading, details->args->len > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->args), details->args->len > 0);
  return true;
}

static void
run_in_timeline(TachoDetailsView *self, const char *action)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  gtk_widget_activate_action(GTK_WIDGET(self->view), action, NULL);
}

static void
on_back(TachoDetailsView *self)
{
  run_in_timeline(self, "timeline.go-back");
}

static void
on_why(TachoDetailsView *self)
{
  run_in_timeline(self, "timeline.why");
}

static void
on_tables(TachoDetailsView *self)
{
  run_in_timeline(self, "timeline.selection-to-range");
}

static void
on_zoom(TachoDetailsView *self)
{
  run_in_timeline(self, "timeline.zoom-to-selection");
}

static void
on_clear(TachoDetailsView *self)
{
  run_in_timeline(self, "timeline.clear-selection");
}

static void
tacho_details_view_class_init(TachoDetailsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/inspector/details-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, back);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, why);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, timestamp);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, title);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, facts);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, links);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, args_heading);
  gtk_widget_class_bind_template_child(widget_class, TachoDetailsView, args);
  gtk_widget_class_bind_template_callback(widget_class, on_back);
  gtk_widget_class_bind_template_callback(widget_class, on_why);
  gtk_widget_class_bind_template_callback(widget_class, on_tables);
  gtk_widget_class_bind_template_callback(widget_class, on_zoom);
  gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void
tacho_details_view_init(TachoDetailsView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_label_forbid_hyphens(self->title);
}
