/* The Events and Log views, and flows, in the real window. */
#include "support/fields.h"
#include "support/kernel-text.h"
#include "support/trace-writer.h"
#include "ui/driver.h"
#include "ui/events/listing-table.h"
#include "ui/traces.h"

static TachoTimeline *
open_text(GtkWindow *window, const char *text)
{
  open_path(window, scratch_write("trace", text, strlen(text)));
  return tacho_timeline_view_get_timeline(wait_for_timeline(window));
}

static void
filter_by(GtkWindow *window, const char *placeholder, const char *text)
{
  click_label(window, placeholder);
  type_text(text);
}

static void
test_events_are_filtered_and_plotted(void)
{
  GtkWindow *window = driver_new_window();
  const TachoTimeline *timeline =
      open_text(window, LINE(7, 0, 001, "zone_read: temp=50") SWITCH_LINE(1, 003, 8, "S", 7)
                            LINE(7, 1, 004, "zone_read: temp=<b>") LINE(7, 1, 009, "zone_read: temp=70"));
  click_label(window, "Events");
  wait_until(find_label(window, "4 rows") != NULL && find_label(window, "temp=<b>") != NULL);
  filter_by(window, "Event", "zone");
  wait_until(find_label(window, "3 rows") != NULL);
  /* A click outside closes it, also after one of its own lists was open. */
  click_label(window, "Plot");
  click_label(window, "Nothing");
  GtkWidget *split = gtk_widget_get_ancestor(find_label(window, "Nothing"), GTK_TYPE_DROP_DOWN);
  wait_until(find_widget(split, GTK_TYPE_POPOVER) != NULL);
  click_label(find_widget(split, GTK_TYPE_POPOVER), "Nothing");
  wait_until(find_widget(split, GTK_TYPE_POPOVER) == NULL);
  click_label(window, "CPUs");
  wait_until(find_label(window, "Add Tracks") == NULL);

  click_label(window, "Plot");
  click_label(window, "Add Tracks");
  wait_until(timeline->focus->plot != NULL);
  g_assert_cmpuint(timeline->focus->counter->rows.count, ==, 3);
  g_assert_true(isnan(timeline->focus->counter->value[1]));
  g_assert_cmpfloat(timeline->focus->counter->value[2], ==, 70);
  click_label(window, "Show as Track");
  wait_until(strcmp(timeline->focus->title, "zone") == 0);
  filter_by(window, "CPUs", "0");
  wait_until(find_label(window, "1 row") != NULL);
}

static void
test_the_list_and_the_timeline_keep_in_step(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  click_label(window, "Events");
  wait_until(find_label(window, "* rows") != NULL);
  TachoListingTable *table = find_widget(window, TACHO_TYPE_LISTING_TABLE);
  TachoListEntry entry;
  int64_t start, end;
  point_at(view, &tacho_sched_track_class, 1, 50 * MS);
  send_input("click 1");
  wait_until(tacho_place_get_span(timeline->trace, timeline->selected, &start, &end));
  wait_until(tacho_listing_table_get_entry(table, &entry) && entry.ts == start);

  timeline->range = (TachoSpan){ T0 + 45 * MS, T0 + 45 * MS + 1 };
  tacho_viewport_show(&timeline->view, (TachoSpan){ T0, T0 + MS });
  tacho_timeline_view_changed(view);
  wait_until(find_label(window, "1 row") != NULL);
  click_label(table, "sched_switch");
  wait_until(tacho_viewport_span(&timeline->view).end > T0 + 45 * MS);
}

static void
test_brackets_follow_a_flow_to_its_arguments(void)
{
  GtkWindow *window = driver_new_window();
  const TachoTimeline *timeline = open_text(
      window, "[{\"ph\":\"X\",\"name\":\"post\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":5,\"bind_id\":1,"
              "\"flow_out\":true,\"args\":{\"url\":\"needle\"}},"
              "{\"ph\":\"X\",\"name\":\"run\",\"pid\":1,\"tid\":2,\"ts\":9,\"dur\":5,\"bind_id\":1,"
              "\"flow_in\":true,\"args\":{\"task\":{\"id\":4242}}}]");
  send_input("key ctrl+f");
  type_text("needle");
  wait_until(find_label(window, "1 *") != NULL);
  send_input("key Return");
  wait_until(timeline->selected.kind == TACHO_PLACE_LANE_SLICE && find_label(window, "post") != NULL);
  gtk_widget_grab_focus(GTK_WIDGET(wait_for_timeline(window)));
  send_input("key bracketright");
  wait_until(find_label(window, "4242") != NULL);
  send_input("key bracketleft");
  wait_until(find_label(window, "post") != NULL && find_label(window, "4242") == NULL);
}

static void
test_the_log_is_filtered_by_its_text(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  put_fields(bytes, 0, "6{1{1:1 2:86400000000123} 1{1:6 2:86400000000123}}");
  put_fields(bytes, 0,
             "39{1{3:7 5:86400001000000 6:'Net' 7:4 8:'link up'} "
             "1{3:7 5:86400002000000 6:'Gfx' 7:6 8:'no surface'}}");
  open_path(window, trace_save(bytes));
  wait_for_timeline(window);
  click_label(window, "Log");
  wait_until(find_label(window, "link up") != NULL);
  filter_by(window, "Message", "SURF");
  wait_until(find_label(window, "1 row") != NULL && find_label(window, "Gfx") != NULL);
}

static void
test_a_message_keeps_its_lines(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  put_fields(bytes, 0, "6{1{1:1 2:86400000000123} 1{1:6 2:86400000000123}}");
  put_fields(bytes, 0, "39{1{5:86400001000123 6:'App' 7:6 8:'It threw\r\n\tat main\x1b\n'}}");
  open_path(window, trace_save(bytes));
  wait_for_timeline(window);
  click_label(window, "Log");
  click_label(window, "It threw ↵  at main\\x1b");
  send_input("key ctrl+c");
  wait_until(find_label(window, "Copied the row") != NULL);
  g_auto(GValue) copied = G_VALUE_INIT;
  g_assert_true(
      gdk_content_provider_get_value(gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(window))),
                                     g_value_init(&copied, G_TYPE_STRING), NULL));
  g_assert_cmpstr(g_value_get_string(&copied), ==, "0.001000000 s\tE\t—\tApp\tIt threw\n at main\\x1b");
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/events/are-filtered-and-plotted", test_events_are_filtered_and_plotted);
  g_test_add_func("/events/the-list-and-the-timeline-keep-in-step",
                  test_the_list_and_the_timeline_keep_in_step);
  g_test_add_func("/events/brackets-follow-a-flow-to-its-arguments",
                  test_brackets_follow_a_flow_to_its_arguments);
  g_test_add_func("/events/the-log-is-filtered-by-its-text", test_the_log_is_filtered_by_its_text);
  g_test_add_func("/events/a-message-keeps-its-lines", test_a_message_keeps_its_lines);
  return driver_run();
}
