/* The timeline by keys alone, as a screen reader hears it on the real accessibility bus. */
#include "support/trace-writer.h"
#include "ui/driver.h"
#include "ui/traces.h"

/* Like a screen reader, it follows the focus, and speaks the focused object's description as it changes. */
typedef struct {
  GDBusConnection *bus;
  guint subscription;
  char *application;
  char *focus;
  char *speech;
} Listener;

static void
keep_result(GObject *source, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **)place = g_object_ref(result);
}

/* With the main loop running, since the application that answers is this process. */
static GVariant *
call(GDBusConnection *bus, const char *name, const char *path, const char *interface, const char *method,
     GVariant *arguments)
{
  g_autoptr(GAsyncResult) result = NULL;
  g_autoptr(GError) error = NULL;
  g_dbus_connection_call(bus, name, path, interface, method, arguments, NULL, G_DBUS_CALL_FLAGS_NONE, -1,
                         NULL, keep_result, &result);
  wait_until(result != NULL);
  GVariant *reply = g_dbus_connection_call_finish(bus, result, &error);
  g_assert_no_error(error);
  return reply;
}

static void
replace(char **text, const char *with)
{
  g_free(*text);
  *text = g_strdup(with);
}

static void
on_event(GDBusConnection *bus, const char *sender, const char *path, const char *interface,
         const char *signal, GVariant *arguments, gpointer user_data)
{
  Listener *listener = user_data;
  const char *kind;
  int is_on;
  g_autoptr(GVariant) value = NULL;
  g_variant_get(arguments, "(&siiv*)", &kind, &is_on, NULL, &value, NULL);
  if (strcmp(kind, "focused") == 0 && is_on) {
    replace(&listener->application, sender);
    replace(&listener->focus, path);
  } else if (strcmp(kind, "accessible-description") == 0 && g_strcmp0(path, listener->focus) == 0) {
    replace(&listener->speech, g_variant_get_string(value, NULL));
  }
}

static void
start_listening(Listener *listener)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = call(g_application_get_dbus_connection(g_application_get_default()),
                                   "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", NULL);
  const char *address;
  g_variant_get(reply, "(&s)", &address);
  listener->bus = g_dbus_connection_new_for_address_sync(
      address, G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT | G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
      NULL, NULL, &error);
  g_assert_no_error(error);
  listener->subscription =
      g_dbus_connection_signal_subscribe(listener->bus, NULL, "org.a11y.atspi.Event.Object", NULL, NULL, NULL,
                                         G_DBUS_SIGNAL_FLAGS_NONE, on_event, listener, NULL);
  g_variant_unref(call(listener->bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/registry",
                       "org.a11y.atspi.Registry", "RegisterEvent",
                       g_variant_new_parsed("('object:', @as [], '')")));
}

static void
stop_listening(Listener *listener)
{
  g_dbus_connection_signal_unsubscribe(listener->bus, listener->subscription);
  g_dbus_connection_close_sync(listener->bus, NULL, NULL);
  g_object_unref(listener->bus);
  g_free(listener->application);
  g_free(listener->focus);
  g_free(listener->speech);
}

static bool
focus_has(const Listener *listener, const char *property, const char *pattern)
{
  if (listener->focus == NULL)
    return false;
  g_autoptr(GVariant) reply =
      call(listener->bus, listener->application, listener->focus, "org.freedesktop.DBus.Properties", "Get",
           g_variant_new("(ss)", "org.a11y.atspi.Accessible", property));
  g_autoptr(GVariant) value = NULL;
  g_variant_get(reply, "(v)", &value);
  return g_pattern_match_simple(pattern, g_variant_get_string(value, NULL));
}

static void
press_and_hear(Listener *listener, const char *keys, const char *pattern)
{
  g_clear_pointer(&listener->speech, g_free);
  send_input("key %s", keys);
  wait_until(listener->speech != NULL && g_pattern_match_simple(pattern, listener->speech));
}

static void
test_timeline(void)
{
  Listener listener = { 0 };
  start_listening(&listener);
  GtkWindow *window = driver_new_window();
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(open_two_threads(window));
  send_input("key Tab");
  wait_until(listener.focus != NULL && !focus_has(&listener, "Name", "Timeline"));
  send_input("key shift+Tab");
  wait_until(focus_has(&listener, "Name", "Timeline"));
  g_assert_true(focus_has(&listener, "Description", "*CPU 0*"));

  press_and_hear(&listener, "Down", "*CPU 1*");
  press_and_hear(&listener, "period", "<b>a&b</b> [11] on CPU 1\n*Duration: 15 ms\n*Woken by: worker-7*");
  press_and_hear(&listener, "i o", "Range: 15 ms*");
  g_assert_true(timeline->range.start == T0 + 45 * MS && timeline->range.end == T0 + 60 * MS);
  press_and_hear(&listener, "shift+Right", "Range: 20 ms*");
  press_and_hear(&listener, "ctrl+Left", "Range: 25 ms*");
  press_and_hear(&listener, "comma", "worker-8 [8] on CPU 1\n*");

  press_and_hear(&listener, "Down", "*Frequency*\nExpanded\n*");
  press_and_hear(&listener, "Return", "*Frequency*\nCollapsed\n*");
  press_and_hear(&listener, "Return Down Down period", "1,804,800 kHz\n*At 50 ms\n*");
  press_and_hear(&listener, "comma", "600,000 kHz\n*At 0 *");
  press_and_hear(&listener, "p", "*\nPinned\n*");
  stop_listening(&listener);
}

int
main(int argc, char **argv)
{
  g_setenv("GTK_A11Y", "atspi", TRUE);
  g_unsetenv("AT_SPI_BUS_ADDRESS");
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/screen-reader/timeline", test_timeline);
  return driver_run();
}
