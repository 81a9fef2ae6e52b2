/* The window's controls for devices, against the fake adb. Each start of the application is a subprocess. */
#include "setup/preset.h"
#include "target/fake-device.h"
#include "ui/driver.h"
#include "ui/setup/setup-pane.h"
#include "ui/trace/trace-page.h"
#include "ui/widgets/settings.h"
#include "ui/window.h"

#define ADDRESS "localhost:5555"
#define WAITING "A recording is still on *"

static void
assert_shown_whole(GtkWidget *root, const char *pattern)
{
  wait_until(find_label(root, pattern) != NULL && gtk_widget_get_width(find_label(root, pattern)) > 0);
  g_assert_false(pango_layout_is_ellipsized(gtk_label_get_layout(GTK_LABEL(find_label(root, pattern)))));
}

static GtkWidget *
open_list(GtkWindow *window, const char *label)
{
  click_label(window, label);
  wait_until(find_widget(window, GTK_TYPE_POPOVER) != NULL);
  return find_widget(window, GTK_TYPE_POPOVER);
}

static GtkWindow *
open_pane(void)
{
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(tacho_workspace_is_loaded(driver_workspace()) &&
             tacho_device_monitor_get_devices(tacho_targets_get_monitor(driver_targets()))->len == 1);
  /* Only Stop ends these recordings. */
  driver_setup()->numbers[TACHO_NUMBER_DURATION_MS] = 0;
  tacho_workspace_edited(driver_workspace());
  return window;
}

static GtkWindow *
open_device(void)
{
  GtkWindow *window = open_pane();
  GtkWidget *list = open_list(window, "This Machine");
  assert_shown_whole(list, "Fake Phone (" SERIAL ")");
  click_label(list, "Fake Phone*");
  wait_until(find_label(window, "Android *CPUs") != NULL);
  return window;
}

static void
start_recording(GtkWindow *window)
{
  wait_until(driver_fit() != NULL && driver_fit()->configs->len > 0);
  if (find_label(window, "Start Recording") != NULL)
    click_label(window, "Start Recording");
  else
    send_input("key F5");
  wait_until(find_label(window, "Recording") != NULL && find_label(window, "Stop") != NULL);
}

static void
stop_and_see_trace(GtkWindow *window)
{
  click_label(window, "Stop");
  wait_until(find_widget(window, TACHO_TYPE_TIMELINE_VIEW) != NULL);
}

static void
cold_start(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_10);
  fake_set(device, "props/init.svc.traced", "stopped");
  GtkWindow *window = open_device();
  g_assert_cmpstr(fake_get(device, "events"), ==, "");
  g_assert_nonnull(find_label(window, "Turn It On"));
  send_input("key alt+t");
  wait_until(tacho_targets_get_info(driver_targets()) != NULL && find_label(window, "Turn It On") == NULL);

  assert_shown_whole(open_list(window, "None"), "com.android.settings");
  send_input("key Escape");
  wait_until(find_widget(window, GTK_TYPE_POPOVER) == NULL);
  open_list(window, "None");
  type_text("example");
  send_input("key Return");
  wait_until(strcmp(driver_setup()->app, APP) == 0 && find_widget(window, GTK_TYPE_POPOVER) == NULL);
  click_label(window, "Cold Start");
  wait_until(driver_setup()->cold_start);
  start_recording(window);
  wait_until(strstr(fake_get(device, "events"), "am start") != NULL);
  stop_and_see_trace(window);
  assert_contains(fake_get(device, "events"),
                  "setprop persist.traced.enable 1\nam force-stop " APP "\nperfetto\nam start -a ");
}

static void
failed_command(void)
{
  fake_device_new(SERIAL, ANDROID_14);
  GtkWindow *window = open_device();
  g_assert_false(driver_setup()->all_arguments);
  click_label(window, "Command to Run (Optional)");
  type_text("sh -c 'exit 7'");
  GtkWidget *row =
      gtk_widget_get_ancestor(find_label(window, "Record All Programs’ Arguments"), ADW_TYPE_ACTION_ROW);
  gtk_widget_grab_focus(adw_action_row_get_activatable_widget(ADW_ACTION_ROW(row)));
  send_input("key space");
  wait_until(driver_setup()->all_arguments);
  wait_until(driver_fit() != NULL && driver_fit()->setup->all_arguments);
  click_label(window, "Start Recording");
  /* Each once, although both the recording and its trace tell them. The other is about the arguments. */
  const char *banner = "From the recording: “sh” failed with exit status 7. (and 1 more warning)";
  wait_until(find_label(window, banner) != NULL);

  g_autoptr(GFile) file = g_object_ref(
      tacho_document_get_file(tacho_trace_page_get_document(find_widget(window, TACHO_TYPE_TRACE_PAGE))));
  window = driver_new_window();
  tacho_window_open(TACHO_WINDOW(window), file);
  wait_until(find_label(window, banner) != NULL);
}

static bool
shows_text(GtkWindow *dialog, const char *part)
{
  g_autofree char *text = NULL;
  g_object_get(gtk_text_view_get_buffer(find_widget(dialog, GTK_TYPE_TEXT_VIEW)), "text", &text, NULL);
  return strstr(text, part) != NULL;
}

/* No API level is typed in: the commands follow the probe. */
static void
commands_for_android_9(void)
{
  fake_device_new(SERIAL, ANDROID_9);
  GtkWindow *window = open_device();
  wait_until(find_label(window, "*needs a duration or a tracebox*") != NULL);
  click_label(window, "Config…");
  GtkWindow *dialog = wait_for_dialog("adb Command");
  click_label(dialog, "adb Command");
  wait_until(find_label(dialog, "*needs a duration") != NULL && !shows_text(dialog, "adb"));
  driver_setup()->numbers[TACHO_NUMBER_DURATION_MS] = 1000;
  tacho_workspace_edited(driver_workspace());
  wait_until(shows_text(dialog, "| base64 -d | adb shell perfetto -o") && shows_text(dialog, "adb exec-out"));
}

static void
connect_to_address(void)
{
  FakeDevice *device = fake_device_new(ADDRESS, ANDROID_14);
  GtkWindow *window = open_pane();
  /* It is the last button in the target's row. */
  click(gtk_widget_get_last_child(gtk_widget_get_parent(find_widget(window, GTK_TYPE_DROP_DOWN))));
  wait_until(find_label(window, "Connect to a Device") != NULL);
  type_text("localhost:1");
  send_input("key Return");
  wait_until(find_label(window, "Cannot connect to localhost:1: Connection refused.*") != NULL);
  send_input("key ctrl+a");
  type_text("localhost");
  send_input("key Return");
  wait_until(find_label(window, "Android *CPUs") != NULL);

  /* Only `adb connect` brings back an address. */
  fake_set(device, "state", "");
  click_label(window, "Check Again");
  wait_until(find_label(window, "Cannot connect to " ADDRESS "*") != NULL);
}

static void
recall_device(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  fake_set(device, "state", "");
  tacho_settings_set_device(SERIAL);
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(find_label(window, SERIAL " is not connected*") != NULL);
  g_assert_null(driver_fit());
  fake_set(device, "state", "device");
  wait_until(find_label(window, "Android *CPUs") != NULL);
  click_label(open_list(window, "Fake Phone*"), "This Machine");
  wait_until(tacho_targets_get_serial(driver_targets()) == NULL && driver_fit() != NULL);
  g_autofree char *stored = g_settings_get_string(tacho_settings(), "device");
  g_assert_cmpstr(stored, ==, "");
}

static void
answer_discard(GtkWindow *window, const char *answer)
{
  wait_until(find_label(window, WAITING) != NULL);
  click_label(window, "Discard");
  answer_dialog("Discard the Recording?", answer);
}

static void
leave_recording(GtkWindow *window, FakeDevice *device)
{
  start_recording(window);
  fake_set(device, "state", "");
  wait_until(find_label(window, "Fetch Later") != NULL);
  g_assert_null(find_label(window, "Cancel"));
  click_label(window, "Fetch Later");
  /* A recording is fetched when its device comes back, so the list must have seen it go. */
  wait_until(find_label(window, WAITING) != NULL &&
             tacho_device_monitor_get_devices(tacho_targets_get_monitor(driver_targets()))->len == 0);
  g_assert_null(find_label(window, "*The recording is safe on the device*"));
}

static void
fetch_later(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  GtkWindow *window = open_device();
  /* This page does not list what waits. */
  g_assert_true(
      gtk_widget_activate_action(find_widget(window, TACHO_TYPE_SETUP_PANE), "setup.show", "s", "events"));
  leave_recording(window, device);
  fake_set(device, "state", "device");
  stop_and_see_trace(window);

  /* The pane's tab has been closed once now. */
  leave_recording(window, device);
  click_label(window, "Fetch");
  wait_until(find_label(window, "Fetch Later") != NULL);
  click_label(window, "Discard");
  answer_dialog("Discard the Recording?", "Keep");
  click_label(window, "Fetch Later");
  answer_discard(window, "Keep");
  g_assert_nonnull(find_label(window, WAITING));
  answer_discard(window, "Discard");
  wait_until(find_label(window, "The recording is discarded.*") != NULL);
  g_assert_null(find_label(window, WAITING));
}

static void
toggle_category(GtkWindow *window, const char *name)
{
  wait_until(find_label(window, name) != NULL);
  g_assert_true(
      gtk_widget_grab_focus(gtk_widget_get_ancestor(find_label(window, name), GTK_TYPE_CHECK_BUTTON)));
  send_input("key space");
}

static void
categories(void)
{
  fake_device_new(SERIAL, ANDROID_14);
  GtkWindow *window = open_device();
  g_assert_null(find_label(window, "To record an Android device*"));
  tacho_preset_apply(TACHO_PRESET_ANDROID_BENCHMARK, driver_setup());
  tacho_workspace_edited(driver_workspace());
  adw_expander_row_set_expanded(
      ADW_EXPANDER_ROW(gtk_widget_get_ancestor(find_label(window, "Android Apps*"), ADW_TYPE_EXPANDER_ROW)),
      TRUE);
  wait_until(find_label(window, "The atrace categories of Fake Phone*") != NULL);
  g_assert_cmpstr(find_value(window, "gfx"), ==, "Some events");
  g_assert_null(find_label(window, "webview"));

  /* One that the device lacks outlives changes to the others, and can be taken back. */
  g_assert_cmpstr(find_value(window, "camera"), ==, "The device lacks it");
  toggle_category(window, "gfx");
  wait_until(tacho_preset_of(driver_setup()) == TACHO_PRESET_CUSTOM);
  g_assert_true(g_strv_contains((const char *const *)driver_setup()->atrace_categories, "camera"));
  toggle_category(window, "camera");
  wait_until(find_label(window, "*lacks the atrace category*") == NULL);
  toggle_category(window, "gfx");
  toggle_category(window, "camera");
  wait_until(tacho_preset_of(driver_setup()) == TACHO_PRESET_ANDROID_BENCHMARK);
}

static void
no_device(void)
{
  fake_adb_use();
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(find_label(window, "*turn on USB debugging*") != NULL);
}

static void
no_adb(void)
{
  g_setenv("TACHO_ADB", scratch_path("no-adb"), TRUE);
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(find_label(window, "adb was not found*") != NULL);
}

static void
run_application(gconstpointer name)
{
  g_autofree char *path = g_strconcat("/adb-window/subprocess/", name, NULL);
  /* No test gets another's devices, setup or waiting recordings. */
  static const char *const folders[] = { "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                         "XDG_STATE_HOME" };
  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
    g_setenv(folders[i], scratch_path(name), TRUE);
  g_test_trap_subprocess(path, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed();
}

int
main(int argc, char **argv)
{
  static const struct {
    const char *name;
    GTestFunc run;
  } tests[] = {
    { "cold-start", cold_start },
    { "commands-for-android-9", commands_for_android_9 },
    { "connect", connect_to_address },
    { "recall-device", recall_device },
    { "fetch-later", fetch_later },
    { "failed-command", failed_command },
    { "categories", categories },
    { "no-device", no_device },
    { "no-adb", no_adb },
  };
  fake_test_init_for_gtk(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
    g_autofree char *path = g_strconcat("/adb-window/", tests[i].name, NULL);
    g_autofree char *inner_path = g_strconcat("/adb-window/subprocess/", tests[i].name, NULL);
    g_test_add_data_func(path, tests[i].name, run_application);
    g_test_add_func(inner_path, tests[i].run);
  }
  return g_test_subprocess() ? driver_run() : g_test_run();
}
