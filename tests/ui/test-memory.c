/* The window gives memory back, and outlives a trace that needs more than there is. */
#include "support/trace-writer.h"
#include "ui/analysis/report-cell.h"
#include "ui/driver.h"
#include "ui/trace/trace-page.h"
#include "ui/traces.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
#ifdef __SANITIZE_ADDRESS__
  /* mallinfo2() sees nothing here. LeakSanitizer sees what one trace leaks, and makes each slow. */
  TRACES = 4,
#else
  TRACES = 100,
#endif
  /* GTK 4.8 keeps two signal handlers and a date for each, and its tables grow. A tab takes megabytes. */
  MOST_GROWTH_PER_TRACE = 4 * 1024,
  ROOM_BYTES = 256 * 1024 * 1024,
};

static void
count_down(gpointer count, GObject *finalized)
{
  --*(int *)count;
}

static void
count_until_finalized(GtkWidget *widget, int *count)
{
  ++*count;
  g_object_weak_ref(G_OBJECT(widget), count_down, count);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    count_until_finalized(child, count);
}

static void
open_use_and_close(GtkWindow *window, const char *path)
{
  open_path(window, path);
  GtkWidget *view = GTK_WIDGET(wait_for_timeline(window));
  g_assert_true(gtk_widget_activate_action(view, "timeline.next-slice", NULL));
  g_assert_true(gtk_widget_activate_action(view, "tables.open", NULL));
  wait_until(find_widget(window, TACHO_TYPE_REPORT_CELL) != NULL);

  int widgets = 0;
  count_until_finalized(find_widget(window, TACHO_TYPE_TRACE_PAGE), &widgets);
  g_assert_true(gtk_widget_activate_action(GTK_WIDGET(window), "win.close-tab", NULL));
  wait_until(widgets == 0);
}

static int64_t
count_heap_bytes(void)
{
  driver_settle();
  const struct mallinfo2 heap = mallinfo2();
  return (int64_t)(heap.uordblks + heap.hblkhd);
}

static void
test_closed_traces_leave_nothing(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = trace_save(bytes);
  int64_t halfway = 0;
  for (int i = 0; i < TRACES; i++) {
    if (i == TRACES / 2)
      halfway = count_heap_bytes();
    open_use_and_close(window, path);
  }
  const int64_t growth = (count_heap_bytes() - halfway) / (TRACES / 2);
  g_test_message("The heap grew by %" G_GINT64_FORMAT " bytes a trace", growth);
  g_assert_cmpint(growth, <, MOST_GROWTH_PER_TRACE);
}

static rlim_t
count_address_bytes(void)
{
  const char *size = strstr(read_text_if_any("/proc/self/status"), "VmSize:");
  g_assert_nonnull(size);
  return g_ascii_strtoull(size + strlen("VmSize:"), NULL, 10) * 1024;
}

static void
test_running_out_spares_the_other_tabs(void)
{
#ifdef __SANITIZE_ADDRESS__
  g_test_skip("The sanitizer reserves its heap beforehand, so a limit on addresses does not bound it");
  return;
#endif
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  g_autoptr(GByteArray) bytes = trace_random(2, 20000);
  const char *part = scratch_write("part", bytes->data, bytes->len), *endless = scratch_path("endless");
  /* What repeats from a file's start is skipped. */
  g_autoptr(GByteArray) head = trace_begin("6.2.0");
  g_assert_cmpint(mkfifo(endless, 0600), ==, 0);
  g_autoptr(GSubprocess) writer =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "sh", "-c",
                       "{ cat \"$2\"; while cat \"$0\" \"$0\" \"$0\" \"$0\"; do :; done; } >\"$1\"", part,
                       endless, trace_save(head), NULL);

  struct rlimit usual;
  g_assert_cmpint(getrlimit(RLIMIT_AS, &usual), ==, 0);
  g_assert_cmpint(
      setrlimit(RLIMIT_AS, &(struct rlimit){ count_address_bytes() + ROOM_BYTES, usual.rlim_max }), ==, 0);
  open_path(window, endless);
  wait_until(find_label(window, "There is not enough memory for a trace of this size") != NULL);
  g_assert_cmpint(setrlimit(RLIMIT_AS, &usual), ==, 0);
  wait_until(g_subprocess_get_identifier(writer) == NULL);

  send_input("key ctrl+w");
  g_assert_true(wait_for_timeline(window) == view);
  send_input("key period");
  wait_until(find_label(window, "worker-7 [7] on CPU 0") != NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/memory/closed-traces-leave-nothing", test_closed_traces_leave_nothing);
  g_test_add_func("/memory/running-out-spares-the-other-tabs", test_running_out_spares_the_other_tabs);
  return driver_run();
}
