#include "ui/driver.h"

#include "document/view-store.h"
#include "ui/analysis/report-cell.h"
#include "ui/application.h"
#include "ui/widgets/settings.h"

#include <gdk/x11/gdkx.h>
#include <glib/gstdio.h>
#include <math.h>

enum {
  WINDOW_PLACE = 64, /* across and down, as under-sway has it */
};

static GApplication *application;

/* Warnings are fatal, but this one is about Debian 12's sway and not about Tacho. */
static GLogWriterOutput
write_log(GLogLevelFlags level, const GLogField *fields, gsize count, gpointer user_data)
{
  for (gsize i = 0; i < count; i++)
    if (strcmp(fields[i].key, "MESSAGE") == 0 && fields[i].length < 0 &&
        g_str_has_prefix(fields[i].value, "Compositor doesn't support moving popups"))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default(level, fields, count, user_data);
}

int
driver_run(void)
{
  if (driver_get_wayland_scale() != 0)
    g_log_set_writer_func(write_log, NULL, NULL);
  application = G_APPLICATION(tacho_application_new());
  g_assert_true(g_application_register(application, NULL, NULL));
  g_assert_false(g_application_get_is_remote(application));
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE,
               "gtk-double-click-time", 0, NULL);
  const int status = g_test_run();
  /* As when the application quits, so that its last edit is saved. */
  g_signal_emit_by_name(application, "shutdown");
  return status;
}

double
driver_get_wayland_scale(void)
{
  const char *percent = g_getenv("TACHO_TEST_WAYLAND");
  return percent != NULL ? g_ascii_strtod(percent, NULL) / 100 : 0;
}

static TachoSetupSession *
session(void)
{
  return tacho_application_get_session(TACHO_APPLICATION(application));
}

TachoWorkspace *
driver_workspace(void)
{
  return tacho_setup_session_get_workspace(session());
}

TachoTargets *
driver_targets(void)
{
  return tacho_setup_session_get_targets(session());
}

TachoSetup *
driver_setup(void)
{
  return tacho_setup_session_get_setup(session());
}

TachoCounterTab *
driver_tab(void)
{
  return tacho_setup_session_get_tab(session());
}

const TachoFit *
driver_fit(void)
{
  return tacho_setup_session_get_fit(session());
}

void
driver_wait(gint64 deadline, const char *what)
{
  if (g_get_monotonic_time() > deadline)
    g_error("Gave up waiting at %s", what);
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(2000);
}

static gboolean
count_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer frames_left)
{
  return --*(int *)frames_left > 0;
}

void
driver_settle(void)
{
  gdk_display_sync(gdk_display_get_default());
  for (int turns = 0; turns < 100 && g_main_context_iteration(NULL, FALSE);)
    turns++;
  g_autoptr(GtkWindow) window = gtk_application_get_active_window(GTK_APPLICATION(application));
  if (window == NULL)
    return;
  int frames_left = 2;
  const guint tick =
      gtk_widget_add_tick_callback(g_object_ref(GTK_WIDGET(window)), count_frame, &frames_left, NULL);
  wait_until(frames_left == 0 || !gtk_widget_get_mapped(GTK_WIDGET(window)));
  gtk_widget_remove_tick_callback(GTK_WIDGET(window), tick);
}

void
driver_spawn(const char *const *argv)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocess) process = g_subprocess_newv(argv, G_SUBPROCESS_FLAGS_NONE, &error);
  g_assert_no_error(error);
  wait_until(g_subprocess_get_identifier(process) == NULL);
  g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
  driver_settle();
}

void
send_input(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *words = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = g_strconcat("xdotool ", words, NULL);
  g_auto(GStrv) argv = g_strsplit(line, " ", -1);
  if (strstr(words, "click") == NULL) {
    driver_spawn((const char *const *)argv);
    return;
  }
  /* With no time for a double click, a list gives up a click whose release comes one turn of the main loop
   * after its press. So both must be waiting before it runs. */
  int status;
  g_assert_true(g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL));
  g_assert_true(g_spawn_check_wait_status(status, NULL));
  /* Sway may answer one request before it reads its input. */
  gdk_display_sync(gdk_display_get_default());
  driver_settle();
}

void
type_text(const char *text)
{
  driver_spawn((const char *const[]){ "xdotool", "type", "--delay", "2", "--", text, NULL });
}

static unsigned long
xid_of(GtkNative *native)
{
  /* GTK 4.18 deprecates all of X11, which is what xdotool speaks. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  return gdk_x11_surface_get_xid(gtk_native_get_surface(native));
  G_GNUC_END_IGNORE_DEPRECATIONS
}

static void
focus_window(GtkWindow *window)
{
  wait_until(gtk_widget_get_mapped(GTK_WIDGET(window)));
  driver_settle();
  /* Sway gives the focus to the newest window by itself. */
  if (driver_get_wayland_scale() == 0)
    send_input("windowfocus %lu", xid_of(GTK_NATIVE(window)));
  wait_until(gtk_window_is_active(window));
}

static void
close_windows(gpointer unused)
{
  for (GList *windows; (windows = gtk_application_get_windows(GTK_APPLICATION(application))) != NULL;)
    gtk_window_destroy(windows->data);
  driver_settle();
}

static void
forget_settings(gpointer unused)
{
  g_autoptr(GSettingsSchema) schema = NULL;
  g_object_get(tacho_settings(), "settings-schema", &schema, NULL);
  g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
  for (char **key = keys; *key != NULL; key++)
    g_settings_reset(tacho_settings(), *key);

  /* Many tests open the same trace. */
  tacho_view_store_wait();
  g_autofree char *path = g_build_filename(g_get_user_state_dir(), "tacho", "views", NULL);
  g_autoptr(GDir) views = g_dir_open(path, 0, NULL);
  for (const char *name; views != NULL && (name = g_dir_read_name(views)) != NULL;) {
    g_autofree char *view = g_build_filename(path, name, NULL);
    g_remove(view);
  }
}

GtkWindow *
driver_new_window(void)
{
  close_windows(NULL);
  send_input("mousemove 0 0");
  g_application_activate(application);
  g_test_queue_destroy(forget_settings, NULL);
  g_test_queue_destroy(close_windows, NULL);
  GtkWindow *window = gtk_application_get_active_window(GTK_APPLICATION(application));
  focus_window(window);
  return window;
}

static graphene_point_t
find_on_surface(GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native(widget);
  double margin_x, margin_y;
  gtk_native_get_surface_transform(native, &margin_x, &margin_y);
  graphene_point_t point;
  g_assert_true(
      gtk_widget_compute_point(widget, GTK_WIDGET(native), &GRAPHENE_POINT_INIT((float)x, (float)y), &point));
  return GRAPHENE_POINT_INIT(point.x + margin_x, point.y + margin_y);
}

graphene_point_t
driver_find_on_screen(gpointer widget, double x, double y)
{
  graphene_point_t point = find_on_surface(widget, x, y);
  for (GdkSurface *surface = gtk_native_get_surface(gtk_widget_get_native(widget)); GDK_IS_POPUP(surface);
       surface = gdk_popup_get_parent(GDK_POPUP(surface))) {
    point.x += (float)gdk_popup_get_position_x(GDK_POPUP(surface));
    point.y += (float)gdk_popup_get_position_y(GDK_POPUP(surface));
  }
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
  const graphene_point_t corner = find_on_surface(window, 0, 0);
  const double scale = driver_get_wayland_scale();
  return GRAPHENE_POINT_INIT((WINDOW_PLACE + point.x - corner.x) * scale,
                             (WINDOW_PLACE + point.y - corner.y) * scale);
}

void
move_to(gpointer widget, double x, double y)
{
  driver_settle();
  if (driver_get_wayland_scale() != 0) {
    const graphene_point_t point = driver_find_on_screen(widget, x, y);
    send_input("mousemove %d %d", (int)ceilf(point.x), (int)ceilf(point.y));
    return;
  }
  const graphene_point_t point = find_on_surface(widget, x, y);
  send_input("mousemove --window %lu %d %d", xid_of(gtk_widget_get_native(widget)), (int)point.x,
             (int)point.y);
}

static graphene_rect_t
bounds_of(GtkWidget *widget)
{
  graphene_rect_t bounds;
  g_assert_true(gtk_widget_compute_bounds(widget, GTK_WIDGET(gtk_widget_get_native(widget)), &bounds));
  return bounds;
}

/* False if it has moved away meanwhile, as when the answer to a probe adds a row above it. */
static bool
move_onto(GtkWidget *widget)
{
  driver_settle();
  const graphene_rect_t before = bounds_of(widget);
  move_to(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0);
  driver_settle();
  const graphene_rect_t after = bounds_of(widget);
  return graphene_rect_equal(&before, &after);
}

void
click(gpointer widget)
{
  wait_until(move_onto(widget));
  send_input("click 1");
}

static GtkWidget *
find(GtkWidget *widget, GType type, const char *pattern)
{
  if (widget == NULL || !gtk_widget_get_mapped(widget))
    return NULL;
  const bool is_cell = TACHO_IS_REPORT_CELL(widget);
  const char *text = is_cell                ? tacho_report_cell_get_text(TACHO_REPORT_CELL(widget))
                     : GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                                            : gtk_widget_get_tooltip_text(widget);
  if ((G_TYPE_CHECK_INSTANCE_TYPE(widget, type) || (is_cell && type == GTK_TYPE_LABEL)) &&
      (pattern == NULL || (text != NULL && g_pattern_match_simple(pattern, text))))
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling(child))
    found = find(child, type, pattern);
  return found;
}

gpointer
find_widget(gpointer root, GType type)
{
  return find(root, type, NULL);
}

GtkWidget *
find_button(gpointer root, const char *tooltip)
{
  return find(root, GTK_TYPE_BUTTON, tooltip);
}

GtkWidget *
find_label(gpointer root, const char *pattern)
{
  return find(root, GTK_TYPE_LABEL, pattern);
}

GtkWidget *
find_styled(gpointer root, const char *css_class)
{
  if (!gtk_widget_get_mapped(root))
    return NULL;
  GtkWidget *found = gtk_widget_has_css_class(root, css_class) ? root : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling(child))
    found = find_styled(child, css_class);
  return found;
}

const char *
find_value(gpointer root, const char *pattern)
{
  GtkWidget *label = find_label(root, pattern);
  return label != NULL ? gtk_label_get_text(GTK_LABEL(gtk_widget_get_next_sibling(label))) : NULL;
}

void
click_label(gpointer root, const char *pattern)
{
  g_test_message("Clicking “%s”", pattern);
  /* So that a failure names it, also in a subprocess, whose messages are not shown. */
  for (const gint64 deadline = g_get_monotonic_time() + DRIVER_PATIENCE; find_label(root, pattern) == NULL;)
    driver_wait(deadline, pattern);
  click(find_label(root, pattern));
}

static GtkWindow *
find_window_with(const char *pattern)
{
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
    if (find_label(window, pattern) != NULL)
      return window;
  }
  return NULL;
}

GtkWindow *
wait_for_dialog(const char *pattern)
{
  wait_until(find_window_with(pattern) != NULL);
  focus_window(find_window_with(pattern));
  return find_window_with(pattern);
}

void
dismiss_dialog(const char *pattern)
{
  wait_for_dialog(pattern);
  send_input("key Escape");
  wait_until(find_window_with(pattern) == NULL);
  focus_window(gtk_application_get_active_window(GTK_APPLICATION(application)));
}

void
answer_dialog(const char *heading, const char *button)
{
  /* The window behind may have a button of the same name. */
  GtkWidget *around = find_label(wait_for_dialog(heading), heading);
  while (find_label(around, button) == NULL)
    around = gtk_widget_get_parent(around);
  click_label(around, button);
  wait_until(find_window_with(heading) == NULL);
  focus_window(gtk_application_get_active_window(GTK_APPLICATION(application)));
}

static GtkWindow *
find_chooser(void)
{
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
    if (strcmp(G_OBJECT_TYPE_NAME(window), "GtkFileChooserDialog") == 0 && gtk_widget_get_mapped(window))
      return GTK_WINDOW(window);
  }
  return NULL;
}

static void
choose(const char *path, bool replaces)
{
  wait_until(find_chooser() != NULL);
  GtkWindow *chooser = find_chooser(), *parent = gtk_window_get_transient_for(chooser);
  focus_window(chooser);
  send_input("key ctrl+l ctrl+a");
  /* Set and not typed, since completion would race with the keys. */
  wait_until(GTK_IS_EDITABLE(gtk_window_get_focus(chooser)));
  gtk_editable_set_text(GTK_EDITABLE(gtk_window_get_focus(chooser)), path);
  wait_until(gtk_widget_is_sensitive(gtk_window_get_default_widget(chooser)));
  send_input("key Return");
  if (replaces)
    click_label(wait_for_dialog("A file named*"), "Replace");
  wait_until(find_chooser() == NULL);
  focus_window(parent);
}

void
choose_file(const char *path)
{
  choose(path, false);
}

void
choose_file_to_replace(const char *path)
{
  choose(path, true);
}

#ifdef __SANITIZE_ADDRESS__
/* Only the slow unwinder sees past g_malloc() to the libraries whose leaks are suppressed. Its cost grows
 * with the depth. */
const char *
__asan_default_options(void)
{
  return "fast_unwind_on_malloc=0:malloc_context_size=7";
}
#endif
