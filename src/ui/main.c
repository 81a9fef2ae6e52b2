#include "config.h"

#include "ui/application.h"

#include <glib/gi18n.h>

int
main(int argc, char **argv)
{
  bindtextdomain(GETTEXT_PACKAGE, TACHO_LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  g_autoptr(TachoApplication) application = tacho_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
