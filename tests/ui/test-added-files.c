/* Files that are added to an open trace in the real window: symbols, and runs to compare. */
#include "import/perfetto/packets/stored-warnings.h"
#include "support/stack-writer.h"
#include "ui/analysis/flame-graph.h"
#include "ui/analysis/flame-view.h"
#include "ui/driver.h"
#include "ui/traces.h"

#include <glib/gstdio.h>

static void
test_lines_outlast_a_renamed_function(void)
{
  serve_symbols();
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 7, "app", 7, "app");
  put_slice(bytes, 0, 0, 100 * MS, 7);
  put_counter_names(bytes, 5, "cycles");
  put_stack_of_build(bytes, 5, 0, MS, 7, 1, "0x100000", SERVED_BUILD);

  GtkWindow *window = driver_new_window();
  open_path(window, trace_save(bytes));
  wait_for_timeline(window);
  click_label(window, "Stacks");
  wait_until(find_widget(window, TACHO_TYPE_FLAME_GRAPH) != NULL);
  gtk_widget_grab_focus(find_widget(window, TACHO_TYPE_FLAME_GRAPH));
  send_input("key Down Down l");
  wait_until(find_label(window, "All Functions") != NULL && find_label(window, "Source Line") != NULL);
  click(find_widget(find_widget(window, TACHO_TYPE_FLAME_VIEW), GTK_TYPE_MENU_BUTTON));
  click_label(window, "Download From debuginfod");
  wait_until(find_label(window, "*with-lines.c:6") != NULL);
}

/* A bare name is found only in the folder that the chooser shows. */
static void
test_runs_are_chosen_near_each_other(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  g_assert_no_errno(g_mkdir(scratch_path("runs"), 0700));
  scratch_write("runs/before.pftrace", bytes->data, bytes->len);
  open_path(window, scratch_write("open.pftrace", bytes->data, bytes->len));
  g_autoptr(GBytes) warning =
      tacho_stored_warnings_pack((const char *[]){ "It failed.", NULL }, (const char *[]){ NULL });
  g_byte_array_append(bytes, g_bytes_get_data(warning, NULL), (guint)g_bytes_get_size(warning));
  scratch_write("runs/after.pftrace", bytes->data, bytes->len);
  wait_for_timeline(window);
  click_label(window, "Compare");
  click_label(window, "Several Runs");
  click_label(window, "Runs Before…");
  choose_file("runs/before.pftrace");
  wait_until(find_label(window, "1 Run Before…") != NULL);
  click_label(window, "Runs After…");
  choose_file("after.pftrace");
  wait_until(find_label(window, "Median Before") != NULL);
  wait_until(
      find_label(
          window,
          "A verdict needs more than one run on each side · after.pftrace: From the recording: It failed.") !=
      NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/added-files/lines-outlast-a-renamed-function", test_lines_outlast_a_renamed_function);
  g_test_add_func("/choosers/runs-are-chosen-near-each-other", test_runs_are_chosen_near_each_other);
  return driver_run();
}
