#include "import/import-context.h"

/* Of the time to import, roughly. The rest is ordering. */
#define READING_SHARE 0.8

bool
tacho_import_context_go_on(const TachoImportContext *context, GError **error)
{
  if (g_cancellable_set_error_if_cancelled(context->cancellable, error))
    return false;
  const double fraction = tacho_byte_source_get_fraction(context->source);
  if (context->progress != NULL)
    context->progress(fraction >= 0 ? READING_SHARE * fraction : -1, context->user_data);
  return true;
}

TachoTrace *
tacho_import_context_refuse(const TachoImportContext *context, const char *reason, GError **error)
{
  const GError *fault = tacho_byte_source_get_fault(context->source);
  if (fault != NULL)
    g_propagate_error(error, g_error_copy(fault));
  else
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, reason);
  return NULL;
}
