#include "target/error.h"

G_DEFINE_QUARK(tacho - recording - error, tacho_recording_error)

gboolean
tacho_recording_fail(GError **error, TachoRecordingError code, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(TACHO_RECORDING_ERROR, code, format, arguments));
  va_end(arguments);
  return FALSE;
}
