#include "ui/export-table.h"

#include "analysis/report-tasks.h"
#include "base/format.h"
#include "ui/file-dialogs.h"

#include <glib/gi18n.h>

enum {
  SUCCESS_SECONDS = 3
};

typedef struct {
  TachoReport *report;
  GArray *rows;
  AdwToastOverlay *toasts;
  char *name; /* of the file, or NULL for the clipboard */
} Export;

static void
export_free(Export *export)
{
  tacho_report_unref(export->report);
  g_array_unref(export->rows);
  g_object_unref(export->toasts);
  g_free(export->name);
  g_free(export);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* NULL when the table shows no report. */
static Export *
export_new(TachoReportTable *table)
{
  if (tacho_report_table_get_report(table) == NULL)
    return NULL;
  const Export export = {
    tacho_report_ref(tacho_report_table_get_report(table)), g_array_ref(tacho_report_table_get_rows(table)),
    g_object_ref(ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(GTK_WIDGET(table), ADW_TYPE_TOAST_OVERLAY)))
  };
  return g_memdup2(&export, sizeof export);
}

static void
on_exported(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(Export) export = user_data;
  g_autoptr(GError) error = NULL;
  g_autofree char *csv = tacho_report_export_finish(result, &error);
  g_autofree char *markup = NULL;
  const guint rows = export->rows->len;
  g_application_release(g_application_get_default());
  if (export->name != NULL) {
    markup = error == NULL
                 ? g_markup_printf_escaped(_("Saved “%s”"), export->name)
                 : g_markup_printf_escaped(_("Could not save “%s”: %s"), export->name, error->message);
  } else if (error != NULL) {
    markup = g_markup_escape_text(error->message, -1);
  } else {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(export->toasts)), csv);
    markup = g_markup_printf_escaped(ngettext("Copied %s row", "Copied %s rows", rows),
                                     tacho_format_count(rows).text);
  }
  AdwToast *toast = adw_toast_new(markup);
  adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_set_timeout(toast, error != NULL ? 0 : SUCCESS_SECONDS);
  adw_toast_overlay_add_toast(export->toasts, toast);
}

static void
start(Export *export, GFile *file_or_null)
{
  export->name = file_or_null != NULL ? tacho_file_dup_name(file_or_null) : NULL;
  g_application_hold(g_application_get_default());
  tacho_report_export_async(export->report, export->rows, file_or_null, on_exported, export);
}

void
tacho_export_table_to_clipboard(TachoReportTable *table)
{
  Export *export = export_new(table);
  if (export != NULL)
    start(export, NULL);
}

static void
on_destination_chosen(GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(Export) export = user_data;
  g_autoptr(GListModel) files = tacho_choose_finish(result);
  g_autoptr(GFile) file = files != NULL ? g_list_model_get_item(files, 0) : NULL;
  if (file != NULL)
    start(g_steal_pointer(&export), file);
}

void
tacho_export_table_to_file(TachoReportTable *table, const char *name)
{
  Export *export = export_new(table);
  if (export != NULL)
    tacho_choose_destination_async(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(table))), _("Save Table as CSV"),
                                   name, on_destination_chosen, export);
}
