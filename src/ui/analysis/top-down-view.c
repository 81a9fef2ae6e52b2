#include "ui/analysis/top-down-view.h"

#include "analysis/metrics/counter-totals-async.h"
#include "document/document.h"
#include "target/setup-session.h"
#include "timeline/charts/share-bar.h"
#include "timeline/scope.h"
#include "ui/analysis/top-down-details.h"
#include "ui/analysis/top-down-tree.h"
#include "ui/compat/style.h"
#include "ui/widgets/debounced-task.h"
#include "ui/widgets/drop-down.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/pixel-grid.h"

#include <glib/gi18n.h>

enum {
  SUBJECT_CHARS = 44
};

struct _TachoTopDownView {
  AdwBin parent_instance;

  GtkDropDown *subject;
  GtkDropDown *spec;
  GtkLabel *trust;
  GtkWidget *progress;
  GtkStack *stack;
  GtkLabel *message;
  GtkWidget *result;
  GtkDrawingArea *bar;
  TachoTopDownTree *tree;
  TachoTopDownDetails *details;

  TachoDocument *document;
  TachoSetupSession *session;
  TachoTimelineView *view;
  TachoDebouncedTask debounced;
  TachoSubjects *subjects;
  const TachoCounterTotals *shown;
  TachoCounterTotals wanted; /* only what names the subject that the user chose */
  uint32_t chosen_serial;    /* of the timeline, when that was */
  bool is_filling;
};

G_DEFINE_FINAL_TYPE(TachoTopDownView, tacho_top_down_view, ADW_TYPE_BIN)

static void
on_node_selected(TachoTopDownView *self)
{
  tacho_top_down_details_show(self->details, self->shown, tacho_top_down_tree_dup_path(self->tree));
}

static void
show_specs(TachoTopDownView *self)
{
  const TachoSpecBindings *bindings = self->subjects->bindings;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GArray) cpus = tacho_spec_bindings_dup_cpus(bindings, self->shown->spec, self->shown->core);
  const bool is_picked =
      g_ptr_array_index(bindings->picked,
                        tacho_spec_bindings_slot(bindings, g_array_index(cpus, uint32_t, 0))) != NULL;
  /* Translators: %s is the specification that follows from the trace. */
  g_autofree char *automatic = g_strdup_printf(_("Automatic: %s"), self->shown->spec->label);
  guint position = 0;
  g_ptr_array_add(names, is_picked ? _("Automatic") : automatic);
  for (guint i = 0; i < bindings->specs->len; i++) {
    const TachoSpec *spec = g_ptr_array_index(bindings->specs, i);
    g_ptr_array_add(names, (gpointer)spec->label);
    position = is_picked && spec == self->shown->spec ? i + 1 : position;
  }
  tacho_names_show(gtk_drop_down_get_model(self->spec), names);
  gtk_drop_down_set_selected(self->spec, position);
}

static void
show_subject(TachoTopDownView *self, guint position, const char *when_none)
{
  const bool has_one = self->subjects != NULL && position < self->subjects->all_totals->len;
  const char *trust = has_one ? g_ptr_array_index(self->subjects->trust, position) : "";
  self->shown = has_one ? g_ptr_array_index(self->subjects->all_totals, position) : NULL;
  self->is_filling = true;
  if (has_one)
    show_specs(self);
  self->is_filling = false;
  gtk_label_set_text(self->trust, trust);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->trust), has_one ? trust : NULL);
  gtk_widget_set_sensitive(GTK_WIDGET(self->subject), has_one);
  gtk_widget_set_sensitive(GTK_WIDGET(self->spec), has_one && self->shown->is_main);
  gtk_label_set_text(self->message, when_none);
  gtk_stack_set_visible_child(self->stack, has_one ? self->result : GTK_WIDGET(self->message));
  gtk_widget_queue_draw(GTK_WIDGET(self->bar));
  tacho_top_down_tree_show(self->tree, self->shown);
}

/* To the one that the user chose. Another spec gives its core another name. */
static int
likeness_of(const TachoTopDownView *self, const TachoCounterTotals *totals)
{
  const TachoCounterTotals *wanted = &self->wanted;
  return totals->subject == wanted->subject && totals->id == wanted->id
             ? 1 + (totals->core == wanted->core) + (totals->is_main == wanted->is_main)
             : 0;
}

/* Takes the subjects, which may be NULL. */
static void
show(TachoTopDownView *self, TachoSubjects *subjects, const char *when_none)
{
  TachoSubjects *old = self->subjects;
  g_autoptr(GPtrArray) labels = g_ptr_array_new();
  guint position = 0;
  int best = 0;
  self->subjects = subjects;
  for (guint i = 0; subjects != NULL && i < subjects->labels->len; i++) {
    g_ptr_array_add(labels, g_ptr_array_index(subjects->labels, i));
    const int likeness = likeness_of(self, g_ptr_array_index(subjects->all_totals, i));
    position = likeness > best ? i : position;
    best = MAX(best, likeness);
  }
  self->is_filling = true;
  tacho_names_show(gtk_drop_down_get_model(self->subject), labels);
  gtk_drop_down_set_selected(self->subject, position);
  gtk_widget_set_visible(self->progress, FALSE);
  show_subject(self, position, when_none);
  g_clear_pointer(&old, tacho_subjects_free);
}

static void
on_measured(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoTopDownView) self = user_data;
  TachoSubjects *subjects = tacho_subjects_measure_finish(result);
  if (subjects == NULL)
    return;
  tacho_debounced_task_end(&self->debounced);
  show(self, subjects, _("No counter samples here"));
}

static void
show_progress(gpointer view)
{
  TachoTopDownView *self = view;
  show(self, NULL, _("Working…"));
  gtk_widget_set_visible(self->progress, TRUE);
}

void
tacho_top_down_view_update(TachoTopDownView *self)
{
  g_return_if_fail(TACHO_IS_TOP_DOWN_VIEW(self));
  tacho_debounced_task_end(&self->debounced);
  if (self->view == NULL || !gtk_widget_get_visible(GTK_WIDGET(self))) {
    show(self, NULL, "");
    return;
  }
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(self->view);
  const TachoScope scope = tacho_timeline_get_scope(timeline);
  if (timeline->chosen_serial != self->chosen_serial)
    self->wanted = (TachoCounterTotals){ .is_main = true };
  self->chosen_serial = timeline->chosen_serial;
  GCancellable *work = tacho_debounced_task_begin(&self->debounced, show_progress, self);
  tacho_subjects_measure_async(timeline->bindings, &scope, work, on_measured, g_object_ref(self));
}

void
tacho_top_down_view_set_view(TachoTopDownView *self, TachoTimelineView *view)
{
  g_return_if_fail(TACHO_IS_TOP_DOWN_VIEW(self));
  self->view = view;
  tacho_top_down_view_update(self);
}

static void
on_cancel(TachoTopDownView *self)
{
  tacho_debounced_task_end(&self->debounced);
  show(self, NULL, _("Cancelled"));
}

static void
on_subject_chosen(TachoTopDownView *self)
{
  const guint position = gtk_drop_down_get_selected(self->subject);
  if (self->is_filling || self->subjects == NULL || position >= self->subjects->labels->len)
    return;
  self->wanted = *(const TachoCounterTotals *)g_ptr_array_index(self->subjects->all_totals, position);
  show_subject(self, position, "");
}

/* For all CPUs of the subject's type. */
static void
on_spec_chosen(TachoTopDownView *self)
{
  const guint position = gtk_drop_down_get_selected(self->spec);
  if (self->is_filling || self->shown == NULL || position > self->subjects->bindings->specs->len)
    return;
  const TachoSpecBindings *bindings = self->subjects->bindings;
  TachoSpec *spec = position > 0 ? g_ptr_array_index(bindings->specs, position - 1) : NULL;
  g_autoptr(GArray) cpus = tacho_spec_bindings_dup_cpus(bindings, self->shown->spec, self->shown->core);
  g_autoptr(GPtrArray) picked = g_ptr_array_copy(bindings->picked, NULL, NULL);
  for (guint i = 0; i < cpus->len; i++)
    picked->pdata[tacho_spec_bindings_slot(bindings, g_array_index(cpus, uint32_t, i))] = spec;
  g_autoptr(TachoSpecBindings) changed =
      tacho_spec_bindings_new(bindings->trace, tacho_setup_session_get_registry(self->session), picked);
  self->wanted = *self->shown;
  for (guint i = 0; i < changed->bindings->len; i++)
    if (tacho_spec_bindings_get(changed, i)->is_main &&
        tacho_spec_bindings_get(changed, i)->samples->cpu == g_array_index(cpus, uint32_t, 0))
      self->wanted.core = tacho_spec_bindings_get(changed, i)->core;
  tacho_document_set_bindings(self->document, changed);
}

static void
draw_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  const TachoTopDownView *self = user_data;
  if (self->shown == NULL)
    return;
  g_autoptr(TachoTextCache) text_cache = tacho_widget_new_text_cache(area);
  TachoCanvas canvas;
  tacho_pixel_grid_begin_canvas(GTK_WIDGET(area), &canvas, cr, text_cache);
  tacho_share_bar_paint(self->shown, tacho_current_theme(), &canvas);
  tacho_canvas_end(&canvas);
}

static void
tacho_top_down_view_class_init(TachoTopDownViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "document", TACHO_TYPE_DOCUMENT, offsetof(TachoTopDownView, document));
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoTopDownView, session));

  g_type_ensure(TACHO_TYPE_TOP_DOWN_TREE);
  g_type_ensure(TACHO_TYPE_TOP_DOWN_DETAILS);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/analysis/top-down-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, subject);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, spec);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, trust);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, progress);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, message);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, result);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, bar);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, tree);
  gtk_widget_class_bind_template_child(widget_class, TachoTopDownView, details);
  gtk_widget_class_bind_template_callback(widget_class, on_subject_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_spec_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_cancel);
  gtk_widget_class_bind_template_callback(widget_class, on_node_selected);
}

static void
tacho_top_down_view_init(TachoTopDownView *self)
{
  self->wanted.is_main = true;
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_drop_down_set_up_for_names(self->subject, SUBJECT_CHARS);
  tacho_drop_down_set_up_search(self->subject, GTK_ALIGN_START);
  tacho_drop_down_set_up_for_names(self->spec, -1);
  gtk_drawing_area_set_draw_func(self->bar, draw_bar, self, NULL);
  tacho_widget_follow_theme(self->bar);
  tacho_pixel_grid_follow(self->bar);
}
