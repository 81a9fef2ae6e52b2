#include "import/import.h"

#include "import/formats.h"
#include "import/input/foreign.h"
#include "import/input/unwrap.h"

#include <glib/gi18n.h>

static TachoTrace *
read_by_format(TachoImportContext *context, GError **error)
{
  const TachoByteSpan head = *tacho_byte_source_peek(context->source);
  if (tacho_span_is_empty(head))
    return tacho_import_context_refuse(context, _("The file is empty"), error);
  const TachoFormat *format = tacho_formats_find(head);
  if (format != NULL)
    return format->read(context, error);
  g_autofree char *reason = tacho_foreign_describe(head);
  return tacho_import_context_refuse(context, reason, error);
}

TachoTrace *
tacho_import(GFile *file, TachoProgressFunc progress, gpointer progress_data, GCancellable *cancellable,
             GError **error)
{
  return tacho_import_with_preview(file, progress, NULL, progress_data, cancellable, error);
}

TachoTrace *
tacho_import_with_preview(GFile *file, TachoProgressFunc progress, TachoPreviewFunc preview,
                          gpointer user_data, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) cause = NULL;
  TachoImportContext context = { tacho_byte_source_open(file, cancellable, &cause), progress, preview,
                                 user_data, cancellable };
  context.source = tacho_unwrap(context.source, warnings, &cause);
  TachoTrace *trace = context.source != NULL ? read_by_format(&context, &cause) : NULL;
  if (trace != NULL) {
    trace->file_size = tacho_byte_source_get_file_size(context.source);
    for (guint i = 0; i < warnings->len; i++)
      tacho_trace_add_problem(trace, "other_traces", true, "%s",
                              (const char *)g_ptr_array_index(warnings, i));
  } else if (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
    g_propagate_error(error, g_steal_pointer(&cause));
  }
  tacho_byte_source_free(context.source);
  return trace;
}
