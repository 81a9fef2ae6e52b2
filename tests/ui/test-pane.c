/* The recording pane in the real window, across a restart of the application. */
#include "spec/spec-loader.h"
#include "ui/driver.h"
#include "ui/setup/config-window.h"
#include "ui/setup/event-picker.h"
#include "ui/setup/setup-pane.h"
#include "ui/setup/spec-browser.h"
#include "ui/setup/spec-row.h"
#include "ui/widgets/toasts.h"

static const char spec_json[] =
    "{\"product_configuration\": {\"product_name\": \"<Test> Core\", \"implementer\": \"0x41\", "
    "\"part_num\": \"0xd0c\","
    "  \"major_revision\": 1, \"minor_revision\": 2},"
    " \"events\": {\"SPARE\": {\"code\": \"0x1\"}, \"STALLS\": {\"code\": \"0x23\"}, \"CPU_CYCLES\": "
    "{\"code\": \"0x11\"},"
    "  \"MISSES\": {\"code\": \"0x3\"}},"
    " \"metrics\": {\"stalled\": {\"title\": \"Stalled\", \"formula\": \"STALLS / CPU_CYCLES\"},"
    "  \"missed\": {\"title\": \"Missed\", \"formula\": \"MISSES / CPU_CYCLES\", \"description\": \"A & "
    "B\"}},"
    " \"topdown_methodology\": {\"decision_tree\": {\"root_nodes\": [\"stalled\"],"
    "  \"metrics\": [{\"name\": \"stalled\", \"next_items\": [\"missed\"]}]}}}";

static GtkWindow *
open_pane(void)
{
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(tacho_workspace_is_loaded(driver_workspace()) && !tacho_targets_is_probing(driver_targets()));
  return window;
}

static bool
is_checked(GtkWindow *window, const char *title)
{
  GtkWidget *label = find_label(find_widget(window, TACHO_TYPE_SPEC_BROWSER), title);
  return label != NULL && gtk_check_button_get_active(find_widget(
                              gtk_widget_get_ancestor(label, TACHO_TYPE_SPEC_ROW), GTK_TYPE_CHECK_BUTTON));
}

static bool
can_record(GtkWindow *window)
{
  return gtk_widget_is_sensitive(find_label(window, "Start Recording"));
}

static void
type_into(GtkWindow *window, const char *title, const char *text)
{
  click_label(window, title);
  send_input("key ctrl+a");
  type_text(text);
}

/* Popups are windows of their own, which get no keys without a window manager. */
static void
choose_cpu(GtkWindow *window, const char *label)
{
  click_label(window, "Choose a CPU");
  wait_until(find_widget(window, GTK_TYPE_POPOVER) != NULL);
  click_label(find_widget(window, GTK_TYPE_POPOVER), label);
  wait_until(find_widget(window, GTK_TYPE_POPOVER) == NULL);
}

static void
choose_from(GtkWindow *window, GtkWidget *menu_button, const char *item)
{
  click(menu_button);
  wait_until(find_widget(window, GTK_TYPE_POPOVER) != NULL);
  click_label(find_widget(window, GTK_TYPE_POPOVER), item);
  wait_until(find_widget(window, GTK_TYPE_POPOVER) == NULL);
}

static graphene_rect_t
bounds_of(GtkWidget *widget)
{
  graphene_rect_t bounds;
  g_assert_true(gtk_widget_compute_bounds(widget, GTK_WIDGET(gtk_widget_get_root(widget)), &bounds));
  return bounds;
}

static void
assert_above_the_summary(GtkWindow *window, const char *text)
{
  wait_until(find_label(window, text) != NULL);
  driver_settle();
  const graphene_rect_t label = bounds_of(find_label(window, text));
  g_assert_cmpfloat(label.origin.y + label.size.height, <,
                    bounds_of(find_styled(window, "record-bar")).origin.y);
}

static void
assert_unmoved(GtkWidget *widget, const graphene_rect_t *before)
{
  driver_settle();
  g_assert_true(gtk_widget_get_mapped(widget));
  const graphene_rect_t after = bounds_of(widget);
  g_assert_cmpfloat(after.origin.x, ==, before->origin.x);
  g_assert_cmpfloat(after.origin.y, ==, before->origin.y);
}

static void
click_and_see_it_stay(GtkWidget *widget)
{
  driver_settle();
  const graphene_rect_t before = bounds_of(widget);
  click(widget);
  assert_unmoved(widget, &before);
}

static void
first_run(void)
{
  GtkWindow *window = open_pane();
  click_label(window, "CPU Specifications");
  wait_until(find_label(window, "Arm publishes*") != NULL);
  const char *path = scratch_write("core.json", spec_json, strlen(spec_json));
  click_label(window, "Add Files…");
  choose_file(path);
  wait_until(find_label(window, "Added <Test> Core r1p2") != NULL);

  click(find_button(window, "Back"));
  click_label(window, "Hardware Counters");
  click_label(window, "Add a CPU");
  click(find_button(window, "Add a Tab"));
  choose_cpu(window, "<Test> Core r1p2");
  wait_until(driver_setup()->tabs->len == 2 && driver_tab()->spec != NULL);
  click(find_button(window, "Close This Tab"));
  wait_until(driver_setup()->tabs->len == 1 && find_label(window, "No CPU") == NULL);

  click_label(window, "Top-Down");
  wait_until(find_widget(window, GTK_TYPE_TREE_EXPANDER) != NULL);
  g_assert_null(find_label(window, "Missed"));
  click(gtk_widget_get_first_child(find_widget(window, GTK_TYPE_TREE_EXPANDER)));
  click_label(window, "Missed");
  wait_until(is_checked(window, "Missed"));
  click_label(window, "Events");
  wait_until(is_checked(window, "MISSES") && is_checked(window, "CPU_CYCLES"));
  g_assert_false(is_checked(window, "STALLS"));
  g_assert_nonnull(find_label(window, "2 events: 1 of 6 counters"));

  /* This machine has no such core, so it records the rest. */
  wait_until(find_label(window, "*These counters will not be recorded*") != NULL);
  type_into(window, "Perf event type*", "8");
  wait_until(can_record(window));
  type_into(window, "Target CPUs*", "0,5-2");
  wait_until(find_label(window, "The range “5-2” is reversed") != NULL);
  g_assert_false(can_record(window));
}

static void
second_run(void)
{
  GtkWindow *window = open_pane();
  wait_until(find_label(window, "<Test> Core r1p2 · 0,5-2") != NULL);
  click_label(window, "Hardware Counters");
  wait_until(is_checked(window, "Missed") && find_label(window, "The range “5-2” is reversed") != NULL);
  g_assert_false(is_checked(window, "Stalled"));
  g_assert_cmpstr(driver_tab()->perf_type, ==, "8");
  g_assert_cmpuint(driver_setup()->tabs->len, ==, 1);

  choose_from(window, gtk_widget_get_last_child(gtk_widget_get_parent(find_button(window, "Add a Tab"))),
              "Specifications…");
  wait_until(find_button(window, "Remove <Test>*") != NULL);
  click_and_see_it_stay(find_button(window, "Remove <Test>*"));
  wait_until(driver_tab()->spec == NULL);
  assert_above_the_summary(window, "Undo");
  click_label(window, "Undo");
  wait_until(driver_tab()->selected_count == 2);
}

static void
test_restart(void)
{
  static const char *const runs[] = { "/choosers/restart/subprocess/first",
                                      "/choosers/restart/subprocess/second" };
  for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
    g_test_trap_subprocess(runs[i], 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
  }
}

static char *
dup_config_text(void)
{
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
    GtkTextView *view = TACHO_IS_CONFIG_WINDOW(window) ? find_widget(window, GTK_TYPE_TEXT_VIEW) : NULL;
    char *text = NULL;
    if (view != NULL)
      g_object_get(gtk_text_view_get_buffer(view), "text", &text, NULL);
    if (text != NULL)
      return text;
  }
  return g_strdup("");
}

static bool
config_holds(const char *part)
{
  g_autofree char *text = dup_config_text();
  return strstr(text, part) != NULL;
}

static void
test_budget_and_live_config(void)
{
  GtkWindow *window = open_pane();
  click_label(window, "Hardware Counters");
  click_label(window, "Add a CPU");
  choose_cpu(window, "Any CPU (*");
  choose_from(window, find_label(window, "Select"), "Top-Down Level 1");
  wait_until(is_checked(window, "Backend Stalls") && find_label(window, "*: 2 of 6 counters") != NULL);
  choose_from(window, find_label(window, "Select"), "Everything Shown");
  wait_until(find_label(window, "* events: 2 passes") != NULL);
  /* Which of the two depends on whether this machine has a PMU. */
  wait_until(find_label(window, "*Only the software events will be recorded*") != NULL ||
             find_label(window, "* 2 passes *") != NULL);

  click_label(window, "Config…");
  wait_until(config_holds("counter: HW_CPU_CYCLES"));
  choose_from(window, find_label(window, "Select"), "Clear");
  wait_until(config_holds("linux.ftrace") && !config_holds("linux.perf"));
  click_label(window, "Undo");
  wait_until(config_holds("linux.perf"));
}

static GtkWindow *
open_counters(const char *spec_path_or_null)
{
  GtkWindow *window = open_pane();
  gtk_window_set_default_size(window, 1280, 720);
  tacho_workspace_reset_setup(driver_workspace());
  wait_until(!tacho_workspace_is_busy(driver_workspace()) &&
             gtk_widget_get_height(GTK_WIDGET(window)) <= 720);
  g_autoptr(GFile) file = spec_path_or_null != NULL ? g_file_new_for_path(spec_path_or_null) : NULL;
  g_autoptr(TachoSpec) spec =
      file != NULL ? tacho_spec_load(file, NULL, NULL) : tacho_spec_new_built_in(TACHO_SPEC_ARMV8);
  tacho_tab_set_spec(tacho_setup_add_tab(driver_setup(), NULL), spec);
  tacho_workspace_edited(driver_workspace());
  click_label(window, "Hardware Counters");
  wait_until(find_widget(window, TACHO_TYPE_SPEC_ROW) != NULL);
  driver_settle();
  return window;
}

static GPtrArray *
dup_rows_in_view(GtkWindow *window)
{
  GtkWidget *list = find_widget(find_widget(window, TACHO_TYPE_SPEC_BROWSER), GTK_TYPE_LIST_VIEW);
  const graphene_rect_t view = bounds_of(list);
  GPtrArray *rows = g_ptr_array_new();
  for (GtkWidget *item = gtk_widget_get_first_child(list); item != NULL;
       item = gtk_widget_get_next_sibling(item)) {
    GtkWidget *row = find_widget(item, TACHO_TYPE_SPEC_ROW);
    const graphene_rect_t bounds = row != NULL ? bounds_of(row) : view;
    if (row != NULL && graphene_rect_contains_rect(&view, &bounds))
      g_ptr_array_add(rows, row);
  }
  return rows;
}

static void
test_a_dozen_metrics_in_their_groups(void)
{
  const char *path = shared_path("specs/neoverse-v2.json");
  if (path == NULL)
    return;
  GtkWindow *window = open_counters(path);
  g_autoptr(GPtrArray) rows = dup_rows_in_view(window);
  guint metrics = 0;
  for (guint i = 0; i < rows->len; i++)
    metrics += !gtk_widget_has_css_class(rows->pdata[i], "group");
  g_assert_cmpuint(metrics, >=, 12);
  click(find_label(rows->pdata[0], "Topdown Level 1"));
  wait_until(is_checked(window, "Retiring") && is_checked(window, "Bad Speculation"));

  click_label(window, "Leader");
  wait_until(find_label(find_widget(window, GTK_TYPE_POPOVER), "STALL_SLOT_FRONTEND") != NULL);
  driver_settle();
  GtkLabel *name = GTK_LABEL(find_label(find_widget(window, GTK_TYPE_POPOVER), "STALL_SLOT_FRONTEND"));
  g_assert_false(pango_layout_is_ellipsized(gtk_label_get_layout(name)));
  /* GTK 4.8 lets a tooltip's timer outlive the popover that it is for. */
  send_input("mousemove 0 0");
  gtk_popover_popdown(find_widget(window, GTK_TYPE_POPOVER));
}

static void
test_clicks_move_no_row(void)
{
  GtkWindow *window = open_counters(NULL);
  g_autoptr(GPtrArray) rows = dup_rows_in_view(window);
  GtkWidget *start = find_label(window, "Start Recording");
  const graphene_rect_t start_before = bounds_of(start);
  for (int i = 0; i < 6; i++) {
    GtkWidget *row = rows->pdata[g_test_rand_int_range(0, (int)rows->len)];
    GtkLabel *label = find_widget(row, GTK_TYPE_LABEL);
    g_autofree char *title = g_strdup(gtk_label_get_text(label));
    const graphene_rect_t before = bounds_of(row);
    click(label);
    move_to(start, 0, 0);
    assert_unmoved(row, &before);
    assert_unmoved(start, &start_before);
    g_assert_cmpstr(gtk_label_get_text(label), ==, title);
  }
}

static void
test_an_unchecked_row_stays_among_the_checked(void)
{
  GtkWindow *window = open_counters(NULL);
  click_label(window, "Instructions per Cycle");
  click(find_button(window, "Show Only What Is Checked"));
  wait_until(find_label(window, "Data Caches") == NULL);
  click_and_see_it_stay(find_label(window, "Instructions per Cycle"));
  g_assert_cmpuint(driver_tab()->selected_count, ==, 0);
}

static void
test_keys_reach_the_tabs(void)
{
  GtkWindow *window = open_counters(NULL);
  /* The page outlives its tab, and its actions must too. */
  send_input("key ctrl+w ctrl+r");
  click_label(window, "Hardware Counters");
  click(find_button(window, "Add a Tab"));
  wait_until(driver_setup()->current_tab == 1);
  gtk_widget_grab_focus(find_button(window, "Back"));
  send_input("key Tab Left");
  wait_until(driver_setup()->current_tab == 0);
  send_input("key Tab");
  g_assert_true(gtk_window_get_focus(window) == find_button(window, "Add a Tab"));
  send_input("key shift+Tab Right");
  wait_until(driver_setup()->current_tab == 1);
}

static void
test_a_vanishing_remark_moves_no_control(void)
{
  GtkWindow *window = open_counters(NULL);
  tacho_tab_check_event(driver_tab(), 0, true);
  tacho_set_text(&driver_tab()->mistyped[TACHO_TAB_FREQUENCY], "x");
  tacho_workspace_edited(driver_workspace());
  wait_until(find_label(window, "“x” is not a rate*") != NULL);
  click_and_see_it_stay(find_label(window, "By period"));
  g_assert_null(find_label(window, "“x” is not a rate*"));
}

static void
test_a_row_that_folds_stays(void)
{
  GtkWindow *window = open_pane();
  click_label(window, "Probes");
  GtkWidget *title = find_label(window, "Probes");
  send_input("click --repeat 6 --delay 1 5");
  click_and_see_it_stay(title);
  g_assert_false(
      adw_expander_row_get_expanded(ADW_EXPANDER_ROW(gtk_widget_get_ancestor(title, ADW_TYPE_EXPANDER_ROW))));
}

static void
test_the_windows_toasts_leave_the_summary(void)
{
  GtkWindow *window = open_pane();
  tacho_toast(find_widget(window, ADW_TYPE_TAB_VIEW), "From another tab", NULL);
  assert_above_the_summary(window, "From another tab");
}

static void
test_tab_reaches_the_form(void)
{
  enum {
    MORE_THAN_THE_BARS_HOLD = 12
  };
  GtkWindow *window = open_pane();
  GtkWidget *form = find_widget(window, TACHO_TYPE_SETUP_PANE);
  for (int presses = 0; gtk_widget_get_focus_child(form) == NULL; presses++) {
    g_assert_cmpint(presses, <, MORE_THAN_THE_BARS_HOLD);
    send_input("key Tab");
    driver_settle();
  }
}

static void
assert_events(const char *expected)
{
  g_autofree char *events = g_strjoinv(" ", driver_setup()->kernel_events);
  g_assert_cmpstr(events, ==, expected);
}

static void
test_kernel_events(void)
{
  GtkWindow *window = open_pane();
  TachoTargetInfo *info = tacho_targets_get_info(driver_targets());
  g_strfreev(info->kernel_events);
  info->kernel_events = g_strsplit("irq/softirq_entry irq/softirq_exit sched/sched_stat_wait", " ", -1);
  gtk_widget_activate_action(find_widget(window, TACHO_TYPE_SETUP_PANE), "setup.show", "s", "events");
  GtkWidget *picker;
  wait_until((picker = find_widget(window, TACHO_TYPE_EVENT_PICKER)) != NULL);
  g_assert_true(
      gtk_widget_is_ancestor(gtk_window_get_focus(window), find_widget(picker, GTK_TYPE_SEARCH_ENTRY)));
  click_label(picker, "sched/sched_stat_wait");
  assert_events("sched/sched_stat_wait");

  click(find_widget(picker, GTK_TYPE_SEARCH_ENTRY));
  type_text("irq:*");
  send_input("key Return");
  wait_until(find_label(picker, "sched/sched_stat_wait") == NULL);
  assert_events("sched/sched_stat_wait irq/*");
  g_assert_false(gtk_widget_is_sensitive(find_label(picker, "irq/softirq_exit")));
  type_text("!");
  send_input("key Return");
  wait_until(find_label(picker, "“irq:*!” is not a kernel event*") != NULL);

  send_input("key ctrl+a BackSpace");
  click_label(picker, "sched/sched_stat_wait");
  click_label(picker, "irq/?");
  assert_events("");

  click(find_widget(picker, GTK_TYPE_SEARCH_ENTRY));
  type_text("softirq_e");
  send_input("key Return");
  wait_until(find_label(picker, "That names no event*") != NULL);
  send_input("key x Return");
  assert_events("irq/softirq_exit");
  click_label(picker, "irq/softirq_exit");
}

static void
test_events_of_probes_are_ticked(void)
{
  GtkWindow *window = open_pane();
  TachoTargetInfo *info = tacho_targets_get_info(driver_targets());
  g_strfreev(info->kernel_events);
  info->kernel_events = g_strsplit("irq/softirq_entry sched/sched_switch", " ", -1);
  tacho_workspace_edited(driver_workspace());
  gtk_widget_activate_action(find_widget(window, TACHO_TYPE_SETUP_PANE), "setup.show", "s", "events");
  wait_until(find_label(window, "sched/sched_switch") != NULL);
  GtkWidget *of_probe = gtk_widget_get_parent(find_label(window, "sched/sched_switch"));
  g_assert_true(gtk_check_button_get_active(GTK_CHECK_BUTTON(of_probe)));
  g_assert_false(gtk_widget_is_sensitive(of_probe));

  click(find_button(window, "Show Only What Is Checked"));
  wait_until(find_label(window, "irq/softirq_entry") == NULL);
  g_assert_nonnull(find_label(window, "sched/sched_switch"));
}

static void
test_back_returns_to_the_row(void)
{
  GtkWindow *window = open_pane();
  GtkWidget *row = gtk_widget_get_ancestor(find_label(window, "Kernel Events"), GTK_TYPE_LIST_BOX_ROW);
  gtk_widget_grab_focus(row);
  for (int with_mouse = 0; with_mouse < 2; with_mouse++) {
    send_input("key Return");
    wait_until(find_widget(window, TACHO_TYPE_EVENT_PICKER) != NULL);
    if (with_mouse)
      click(find_button(window, "Back"));
    else
      send_input("key Escape");
    wait_until(find_widget(window, TACHO_TYPE_EVENT_PICKER) == NULL);
    g_assert_true(gtk_window_get_focus(window) == row);
  }
}

/* The layouts are what makes GTK send motions to the list after it has closed. */
static void
test_click_where_a_list_was(void)
{
  GtkWindow *window = open_pane();
  click_label(window, "Preset");
  wait_until(find_widget(window, GTK_TYPE_POPOVER) != NULL);
  GtkWidget *item = find_label(find_widget(window, GTK_TYPE_POPOVER), "CPU");
  move_to(item, 1, 1);
  gtk_widget_queue_resize(item);
  driver_settle();
  send_input("click 1");
  wait_until(find_widget(window, GTK_TYPE_POPOVER) == NULL);
  gtk_widget_queue_resize(GTK_WIDGET(window));

  GtkWidget *duration = find_widget(window, GTK_TYPE_ENTRY);
  click(duration);
  g_assert_true(gtk_widget_is_ancestor(gtk_window_get_focus(window), duration));
}

static void
test_flight_recorder(void)
{
  GtkWindow *window = open_pane();
  click_label(window, "Flight Recorder");
  wait_until(find_label(window, "*until stopped · keeps the last 10 s*") != NULL);
  click_label(window, "Flight Recorder");
  wait_until(driver_setup()->numbers[TACHO_NUMBER_LAST_MS] == 0);
  driver_setup()->numbers[TACHO_NUMBER_DURATION_MS] = 10000;
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/choosers/restart", test_restart);
  g_test_add_func("/choosers/restart/subprocess/first", first_run);
  g_test_add_func("/choosers/restart/subprocess/second", second_run);
  g_test_add_func("/pane/tab-reaches-the-form", test_tab_reaches_the_form);
  g_test_add_func("/pane/budget-and-live-config", test_budget_and_live_config);
  g_test_add_func("/pane/a-dozen-metrics-in-their-groups", test_a_dozen_metrics_in_their_groups);
  g_test_add_func("/pane/clicks-move-no-row", test_clicks_move_no_row);
  g_test_add_func("/pane/an-unchecked-row-stays-among-the-checked",
                  test_an_unchecked_row_stays_among_the_checked);
  g_test_add_func("/pane/a-vanishing-remark-moves-no-control", test_a_vanishing_remark_moves_no_control);
  g_test_add_func("/pane/a-row-that-folds-stays", test_a_row_that_folds_stays);
  g_test_add_func("/pane/the-windows-toasts-leave-the-summary", test_the_windows_toasts_leave_the_summary);
  g_test_add_func("/pane/keys-reach-the-tabs", test_keys_reach_the_tabs);
  g_test_add_func("/pane/kernel-events", test_kernel_events);
  g_test_add_func("/pane/events-of-probes-are-ticked", test_events_of_probes_are_ticked);
  g_test_add_func("/pane/back-returns-to-the-row", test_back_returns_to_the_row);
  g_test_add_func("/pane/click-where-a-list-was", test_click_where_a_list_was);
  g_test_add_func("/pane/flight-recorder", test_flight_recorder);
  /* The process that restarts the application must not be one itself. */
  const bool only_restarts = !g_test_subprocess() && g_getenv("TACHO_TEST_CHOOSERS") != NULL;
  return only_restarts ? g_test_run() : driver_run();
}
