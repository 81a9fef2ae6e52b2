#include "ui/analysis/runs-options.h"

#include "document/document.h"
#include "document/run-files.h"
#include "ui/compat/file-dialogs.h"
#include "ui/widgets/object-property.h"

#include <glib/gi18n.h>

struct _TachoRunsOptions {
  AdwBin parent_instance;

  GtkToggleButton *toggle;
  GtkButton *before;
  GtkButton *after;
  GtkEditable *process;

  GListModel *documents;
  const TachoTimeline *timeline;
  GListModel *files[2]; /* by TachoSide; NULL until chosen */
  TachoSide choosing;
  GCancellable *reading;
  GPtrArray *reports;
  char *status;
};

G_DEFINE_FINAL_TYPE(TachoRunsOptions, tacho_runs_options, ADW_TYPE_BIN)

static guint changed_signal;

static void
set_status(TachoRunsOptions *self, const char *text)
{
  g_free(self->status);
  self->status = g_strdup(text);
  g_signal_emit(self, changed_signal, 0);
}

static void
end_reading(TachoRunsOptions *self)
{
  g_cancellable_cancel(self->reading);
  g_clear_object(&self->reading);
}

static void
on_progress(guint position, guint count, gpointer user_data)
{
  g_autofree char *text = g_strdup_printf(_("Reading run %u of %u…"), position + 1, count);
  set_status(user_data, text);
}

static void
on_compared(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoRunsOptions) self = user_data;
  g_autoptr(GError) error = NULL;
  GPtrArray *reports = tacho_run_files_compare_finish(result, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object(&self->reading);
  self->reports = reports;
  set_status(self, reports == NULL ? error->message : _("Neither side has anything to compare"));
}

static void
read_runs(TachoRunsOptions *self)
{
  end_reading(self);
  g_clear_pointer(&self->reports, g_ptr_array_unref);
  if (self->timeline == NULL || !tacho_runs_options_is_on(self) || self->files[TACHO_SIDE_BEFORE] == NULL ||
      self->files[TACHO_SIDE_AFTER] == NULL) {
    set_status(self, _("Choose the traces of several runs for each side."));
    return;
  }
  self->reading = g_cancellable_new();
  g_autofree char *process = g_strstrip(g_strdup(gtk_editable_get_text(self->process)));
  tacho_run_files_compare_async(self->files, process, self->timeline->bindings, on_progress, self->reading,
                                on_compared, g_object_ref(self));
  set_status(self, _("Working…"));
}

static void
on_chosen(GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoRunsOptions) self = user_data;
  g_autoptr(GListModel) files = tacho_choose_finish(result);
  if (files == NULL || self->timeline == NULL)
    return;
  const guint count = g_list_model_get_n_items(files);
  const bool is_before = self->choosing == TACHO_SIDE_BEFORE;
  g_autofree char *label = is_before
                               ? g_strdup_printf(ngettext("%u Run Before…", "%u Runs Before…", count), count)
                               : g_strdup_printf(ngettext("%u Run After…", "%u Runs After…", count), count);
  gtk_button_set_label(is_before ? self->before : self->after, label);
  g_set_object(&self->files[self->choosing], files);
  read_runs(self);
}

/* A run of this side, or of the other, or the open trace. */
static GFile *
ref_nearest_file(TachoRunsOptions *self)
{
  GListModel *files = self->files[self->files[self->choosing] != NULL ? self->choosing : !self->choosing];
  if (files != NULL)
    return g_list_model_get_item(files, 0);
  for (guint i = 0; i < g_list_model_get_n_items(self->documents); i++) {
    g_autoptr(TachoDocument) document = g_list_model_get_item(self->documents, i);
    if (tacho_document_get_timeline(document) == self->timeline)
      return g_object_ref(tacho_document_get_file(document));
  }
  return NULL;
}

static void
on_choose(TachoRunsOptions *self, GtkButton *button)
{
  self->choosing = button == self->before ? TACHO_SIDE_BEFORE : TACHO_SIDE_AFTER;
  g_autoptr(GFile) nearest = ref_nearest_file(self);
  tacho_choose_beside_async(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
                            button == self->before ? TACHO_CHOOSE_RUNS_BEFORE : TACHO_CHOOSE_RUNS_AFTER,
                            nearest, on_chosen, g_object_ref(self));
}

void
tacho_runs_options_reset(TachoRunsOptions *self, const TachoTimeline *timeline)
{
  g_return_if_fail(TACHO_IS_RUNS_OPTIONS(self));
  self->timeline = timeline;
  gtk_toggle_button_set_active(self->toggle, FALSE);
}

void
tacho_runs_options_cancel(TachoRunsOptions *self)
{
  end_reading(self);
  set_status(self, _("Cancelled"));
}

bool
tacho_runs_options_is_on(TachoRunsOptions *self)
{
  return gtk_toggle_button_get_active(self->toggle);
}

bool
tacho_runs_options_is_reading(TachoRunsOptions *self)
{
  return self->reading != NULL;
}

TachoReport *
tacho_runs_options_get_report(TachoRunsOptions *self, uint32_t variant)
{
  return self->reports != NULL && variant < self->reports->len ? g_ptr_array_index(self->reports, variant)
                                                               : NULL;
}

const char *
tacho_runs_options_get_status(TachoRunsOptions *self)
{
  return self->status;
}

static void
tacho_runs_options_dispose(GObject *object)
{
  TachoRunsOptions *self = TACHO_RUNS_OPTIONS(object);
  self->timeline = NULL;
  end_reading(self);
  g_clear_object(&self->files[TACHO_SIDE_BEFORE]);
  g_clear_object(&self->files[TACHO_SIDE_AFTER]);
  g_clear_pointer(&self->reports, g_ptr_array_unref);
  g_clear_pointer(&self->status, g_free);
  G_OBJECT_CLASS(tacho_runs_options_parent_class)->dispose(object);
}

static void
tacho_runs_options_class_init(TachoRunsOptionsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "documents", G_TYPE_LIST_MODEL, offsetof(TachoRunsOptions, documents));
  G_OBJECT_CLASS(klass)->dispose = tacho_runs_options_dispose;
  changed_signal = g_signal_new("changed", TACHO_TYPE_RUNS_OPTIONS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/analysis/runs-options.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoRunsOptions, toggle);
  gtk_widget_class_bind_template_child(widget_class, TachoRunsOptions, before);
  gtk_widget_class_bind_template_child(widget_class, TachoRunsOptions, after);
  gtk_widget_class_bind_template_child(widget_class, TachoRunsOptions, process);
  gtk_widget_class_bind_template_callback(widget_class, on_choose);
  gtk_widget_class_bind_template_callback(widget_class, read_runs);
}

static void
tacho_runs_options_init(TachoRunsOptions *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
