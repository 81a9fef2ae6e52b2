/* What a saved range holds besides its tables, what it leaves out, and the command that saves it. */
#include "saving.h"

#include "analysis/describe/subject.h"
#include "import/input/inflate.h"
#include "import/perfetto/packets/stored-warnings.h"
#include "proto/fields.h"
#include "proto/wire.h"
#include "support/ask.h"
#include "support/fields.h"
#include "support/run-cli.h"
#include "support/stack-writer.h"

#include <sys/stat.h>

enum {
  APP = 10,
  BANK = 20,
  BANK_WORKER = 21,
};

/* For 100 ms. The app and the bank take turns on CPU 0, and each names the bank in what it writes. */
static GByteArray *
two_apps(void)
{
  GByteArray *trace = trace_new();
  put_fields(trace, 0, "6{1{1:6 2:%" G_GINT64_FORMAT "} 1{1:1 2:1700000000000000000}}", T0);
  put_fields(trace, 0,
             "2{1{1:10 2:1 3:'/usr/bin/app' 3:'--token=hunter2' 5:1000} 1{1:20 2:1 3:'org.secret.bank'} "
             "2{1:21 2:'Vault' 3:20}}");
  put_frequency(trace, 0, 0, 1000000);
  put_switch(trace, 0, 0, 0, RUNNABLE, APP);
  put_marker(trace, 1 * MS, APP, "B|10|outer");
  put_marker(trace, 2 * MS, APP, "C|10|queue|7");
  put_marker(trace, 30 * MS, APP, "B|10|call org.secret.bank/.Login");
  put_marker(trace, 35 * MS, APP, "E|10");
  put_event_fields(trace, 36 * MS, APP, "36{1:5 2:'timer'}");
  put_event_fields(trace, 37 * MS, APP, "37{1:5 2:1}");
  put_event_fields(trace, 38 * MS, APP, "326{1:'org.secret.bank' 2:900 3:20}");
  put_event_fields(trace, 39 * MS, APP, "3{2:'a secret remark'}");
  put_switch(trace, 0, 40 * MS, APP, SLEEPING, BANK_WORKER);
  put_marker(trace, 41 * MS, BANK_WORKER, "B|20|decrypt");
  put_event_fields(trace, 42 * MS, BANK_WORKER, "236{1:21 2:'secret-before' 3:'worker-21'}");
  put_marker(trace, 45 * MS, BANK_WORKER, "E|20");
  put_fields(trace, 0, "39{1{2:10 3:10 5:1700000000050000000 6:'App' 7:5 8:'secret in the log'}}");
  put_switch(trace, 0, 60 * MS, BANK_WORKER, SLEEPING, APP);
  put_marker(trace, 90 * MS, APP, "E|10");
  put_switch(trace, 0, 100 * MS, APP, SLEEPING, 0);
  put_counter_names(trace, 7, "cpu-clock");
  put_stack(trace, 7, 0, 25 * MS, APP, 1, "main;work");
  put_stack(trace, 7, 0, 50 * MS, BANK_WORKER, 2, "main;unlock");
  return trace;
}

static TachoTrace *
load_two_apps(void)
{
  g_autoptr(GByteArray) bytes = two_apps();
  return trace_load(bytes);
}

#define MIDDLE .start = T0 + 20 * MS, .end = T0 + 80 * MS

static void
test_state_is_written_again(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  const char *left_out;
  g_auto(Asker) asker = asker_new(save_and_load(trace, &(TachoCutOptions){ MIDDLE }, &left_out));
  g_assert_cmpstr(left_out, ==, "");
  g_assert_cmpuint(asker.trace->problems->len, ==, 0);
  assert_answer(&asker,
                "select ts - $from, dur, extract_arg(arg_set_id, 'debug.cut.real_start') - $from, "
                "extract_arg(arg_set_id, 'debug.cut.real_end') - $from from slice where name = 'outer'",
                "20000000,60000000,1000000,90000000\n");
  assert_answer(
      &asker, "select ts - $from, value from counter join track on track.id = track_id where name = 'queue'",
      "20000000,7\n");
  assert_answer(&asker, "select name, cmdline, uid from process where pid = 10",
                "/usr/bin/app,/usr/bin/app --token=hunter2,1000\n");
  assert_answer(&asker, "select ts - $from, tag, msg from android_logs", "50000000,App,secret in the log\n");
  assert_answer(&asker,
                "select count(*), extract_arg(arg_set_id, 'irq') from slice where name = 'IRQ (timer)'",
                "1,5\n");
  g_assert_cmpint(asker.trace->system.wall_clock_lead, ==, 1700000000000000000 - T0);
}

static const TachoNote notes[] = {
  { T0 + 10 * MS, T0 + 50 * MS, "Slow <here>" },
  { T0 + 40 * MS, T0 + 70 * MS, NULL },
  { T0 + 45 * MS, T0 + 45 * MS, "Now" },
  { T0 + 80 * MS, T0 + 90 * MS, "Later" },
};

static void
test_notes(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  const char *left_out;
  g_auto(Asker) asker = asker_new(save_and_load(
      trace, &(TachoCutOptions){ MIDDLE, .notes = notes, .note_count = G_N_ELEMENTS(notes) }, &left_out));
  g_assert_cmpstr(left_out, ==, "1 note outside the range");
  assert_answer(
      &asker,
      "select s.name, dur from slice s join track t on t.id = track_id where t.type = 'note' order by ts",
      "Slow <here>,30000000\nMark,30000000\nNow,0\n");
}

static void
test_perfetto_shows_it(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  tacho_trace_unref(save_and_load(
      trace, &(TachoCutOptions){ MIDDLE, .notes = notes, .note_count = G_N_ELEMENTS(notes) }, NULL));
  const char *answer = ask_perfetto(scratch_path(SAVED_NAME),
                                    "select (select count(*) from (" PERFETTO_ERRORS
                                    ")) errors, (select group_concat(s.name) from slice s join track t on "
                                    "t.id = track_id where t.name = 'Notes') notes, (select count(*) from "
                                    "slice where name = 'IRQ (timer)') irqs, (select "
                                    "sum(dur) from sched join thread using (utid) where tid = 21) ns, "
                                    "(select count(*) from android_logs) logs, (select "
                                    "count(callsite_id) from perf_sample) stacks");
  if (answer != NULL)
    g_assert_cmpstr(answer, ==, "0,\"Slow <here>,Mark,Now\",1,20000000,1,2");
}

/* What `strings` would search, were the packets not compressed. */
static bool
saved_file_holds(const char *text)
{
  enum {
    ROOM = 1 << 20
  };
  g_autoptr(GBytes) file = read_file(scratch_path(SAVED_NAME));
  g_autofree uint8_t *plain = g_malloc(ROOM);
  const uint8_t *bytes = g_bytes_get_data(file, NULL);
  TachoByteSpan rest = { bytes, bytes + g_bytes_get_size(file) };
  bool holds = false;
  for (TachoWireField packet, compressed; tacho_wire_next(&rest, &packet);) {
    g_autoptr(TachoInflater) inflater = tacho_inflater_new(TACHO_DEFLATE);
    size_t size;
    g_assert_true(tacho_wire_find(packet.body, TACHO_PACKET_DEFLATE_PACKETS, &compressed));
    g_assert_true(tacho_inflater_run(inflater, &compressed.body, plain, ROOM, &size));
    holds |= memmem(plain, size, text, strlen(text)) != NULL;
  }
  return holds;
}

static bool *
choose_app(const TachoTrace *trace)
{
  bool *chosen = g_new0(bool, trace->processes->len);
  for (TachoProcessId id = 0; id < trace->processes->len; id++)
    chosen[id] = tacho_trace_process(trace, id)->pid == APP;
  return chosen;
}

#define THREADS_THAT_RAN                                                                                     \
  "select t.name, p.name from sched join thread t using (utid) join process p using (upid) where dur > "     \
  "1000 and tid > 0 "                                                                                        \
  "group by tid"

static void
test_some_processes(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  g_autofree bool *chosen = choose_app(trace);
  const char *left_out;
  g_auto(Asker) asker =
      asker_new(save_and_load(trace, &(TachoCutOptions){ MIDDLE, .processes = chosen }, &left_out));
  g_assert_cmpstr(
      left_out, ==,
      "1 slice of other processes\n1 counter value of other processes\n1 call stack of other processes\n"
      "Command lines and user ids of other processes");
  assert_answer(&asker, THREADS_THAT_RAN, "worker-10,/usr/bin/app\nVault,org.secret.bank\n");
  g_assert_true(saved_file_holds("hunter2"));
  g_assert_false(saved_file_holds("decrypt"));
  g_assert_false(saved_file_holds("unlock"));
}

static void
test_anonymous(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  g_autofree bool *chosen = choose_app(trace);
  for (int has_choice = false; has_choice <= true; has_choice++) {
    const char *left_out;
    const TachoCutOptions options = { MIDDLE, .processes = has_choice ? chosen : NULL, .is_anonymous = true };
    g_auto(Asker) asker = asker_new(save_and_load(trace, &options, &left_out));
    assert_contains(left_out, "2 log messages");
    assert_answer(&asker, THREADS_THAT_RAN,
                  has_choice ? "worker-10,/usr/bin/app\nthread-21,process-20\n"
                             : "thread-10,process-10\nthread-21,process-20\n");
    assert_contains(left_out, "except their scheduling");
    g_assert_cmpint(saved_file_holds("call process-20/.Login"), ==, has_choice);
    g_assert_cmpint(saved_file_holds("queue"), ==, has_choice);
    g_assert_cmpint(saved_file_holds("main"), ==, has_choice);
    g_assert_true(saved_file_holds("IRQ (timer)"));
    g_assert_false(saved_file_holds("decrypt"));
    g_assert_false(saved_file_holds("unlock"));
    g_assert_false(saved_file_holds("secret"));
    g_assert_false(saved_file_holds("worker-21"));
    g_assert_false(saved_file_holds("Vault"));
    g_assert_false(saved_file_holds("hunter2"));
  }
}

static void
test_anonymous_system(void)
{
  g_autoptr(GByteArray) bytes = two_apps();
  put_event_fields(bytes, 70 * MS, 0, "327{1:'wakeup_source_activate' 2{1:'name' 3:'secret-lock'}}");
  put_event_fields(bytes, 71 * MS, 0, "327{1:'file_done' 2{1:'path' 3:'/secret.txt'} 2{1:'size' 4:7}}");
  put_marker(bytes, 72 * MS, 0, "B|0|secret marker");
  put_marker(bytes, 73 * MS, 0, "C|0|secret count|1");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_autofree bool *chosen = choose_app(trace);
  tacho_trace_unref(save_and_load(trace, &(TachoCutOptions){ MIDDLE, .processes = chosen }, NULL));
  g_assert_true(saved_file_holds("secret-lock") && saved_file_holds("/secret.txt") &&
                saved_file_holds("secret marker"));
  tacho_trace_unref(
      save_and_load(trace, &(TachoCutOptions){ MIDDLE, .processes = chosen, .is_anonymous = true }, NULL));
  g_assert_true(saved_file_holds("file_done"));
  g_assert_false(saved_file_holds("secret"));
}

static void
test_chosen_text_stays(void)
{
  static const char *const names[][2] = {
    { "Landroid/Vault/Main; sh" },
    { "org.secret.banking org.secret.bank.ing my.org.secret.bank" },
    { "/bin/shell /usr/bin/sh /bin/sh-old /bin/sh.rc" },
    { "org.secret.bank/org.secret.bank.Login", "process-20/process-20.Login" },
    { "/data/org.secret.bank-1/base.apk", "/data/process-20-1/base.apk" },
    { "run /bin/sh.", "run process-30." },
  };
  g_autoptr(GByteArray) bytes = two_apps();
  g_autoptr(GString) wanted = g_string_new(NULL);
  put_fields(bytes, 0, "2{1{1:30 2:1 3:'/bin/sh'}}");
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *marker = g_strconcat("B|10|", names[i][0], NULL);
    put_marker(bytes, (61 + 2 * (int64_t)i) * MS, APP, marker);
    put_marker(bytes, (62 + 2 * (int64_t)i) * MS, APP, "E|10");
    g_string_append_printf(wanted, "%s\n", names[i][names[i][1] != NULL]);
  }
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_autofree bool *chosen = choose_app(trace);
  g_auto(Asker) asker = asker_new(
      save_and_load(trace, &(TachoCutOptions){ MIDDLE, .processes = chosen, .is_anonymous = true }, NULL));
  assert_answer(&asker, "select name from slice where ts - $from > 60000000 order by ts", wanted->str);
}

static int32_t
find_saved_subject(const TachoTrace *trace, const bool *chosen, bool is_anonymous)
{
  g_autoptr(TachoTrace) saved = save_and_load(
      trace, &(TachoCutOptions){ MIDDLE, .processes = chosen, .is_anonymous = is_anonymous }, NULL);
  const TachoProcessId subject = tacho_trace_find_subject(saved);
  return subject != TACHO_NO_PROCESS ? tacho_trace_process(saved, subject)->pid : 0;
}

static void
test_launch(void)
{
  for (int is_command = false; is_command <= true; is_command++) {
    g_autoptr(GByteArray) bytes = two_apps();
    g_autoptr(GBytes) launch = tacho_stored_launch_pack(is_command ? BANK : 0, "org.secret.bank");
    g_byte_array_append(bytes, g_bytes_get_data(launch, NULL), (guint)g_bytes_get_size(launch));
    g_autoptr(TachoTrace) trace = trace_load(bytes);
    g_autofree bool *chosen = choose_app(trace);
    g_assert_cmpint(find_saved_subject(trace, NULL, false), ==, BANK);
    g_assert_cmpint(find_saved_subject(trace, chosen, false), ==, 0);
    g_assert_cmpint(find_saved_subject(trace, NULL, true), ==, 0);
    g_assert_false(saved_file_holds("secret"));
    chosen[tacho_trace_find_subject(trace)] = true;
    g_assert_cmpint(find_saved_subject(trace, chosen, true), ==, BANK);
  }
}

static void
test_cancelling_keeps_the_old_file(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  g_autoptr(GFile) file = g_file_new_for_path(scratch_write(SAVED_NAME, "old", 3));
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  g_assert_null(tacho_cut_save(trace, &(TachoCutOptions){ MIDDLE }, file, NULL, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpstr(read_text_if_any(scratch_path(SAVED_NAME)), ==, "old");
}

/* Its own bounds would hide the other's data. */
static void
test_joined_with_another(void)
{
  g_autoptr(TachoTrace) trace = load_two_apps();
  tacho_trace_unref(save_and_load(trace, &(TachoCutOptions){ MIDDLE }, NULL));
  g_autoptr(GByteArray) joined = g_bytes_unref_to_array(read_file(scratch_path(SAVED_NAME)));
  put_switch(joined, 0, 200 * MS, APP, SLEEPING, 0);
  g_autoptr(TachoTrace) both = trace_load(joined);
  g_assert_cmpint(both->end, ==, T0 + 200 * MS);
}

static void
test_command(void)
{
  g_autoptr(GByteArray) bytes = two_apps();
  const char *path = trace_save(bytes), *output = scratch_path(SAVED_NAME);
  const CliRun run = run_cli("cut", path, "--from", "20ms", "--to", "0,08 s", "--process", " app",
                             "--anonymous", "-o", output);
  g_assert_cmpint(run.status, ==, 0);
  g_assert_cmpstr(run.out, ==, "");
  assert_contains(run.err, "Saved 60 ms to ");
  assert_contains(run.err, "Left out: 1 slice of other processes");
  g_assert_cmpuint(mode_of(output), ==, 0600);
  assert_contains(run_cli("slices", output, "--format", "csv").out, "outer,1,60000000,");

  g_assert_cmpint(run_cli("cut", path, "--process", "20", "-o", output).status, ==, 0);
  g_assert_cmpstr(run_cli("usage", output, "--format", "csv").out, ==,
                  run_cli("usage", path, "--format", "csv").out);
  assert_cli_refuses(run_cli("cut", path), 2, "-o FILE");
  assert_cli_refuses(run_cli("cut", path, "-o", path), 2, path);
  assert_cli_refuses(run_cli("cut", path, "--from", "2ms", "--to", "1ms", "-o", output), 2, "is after");
  assert_cli_refuses(run_cli("cut", path, "--from", "1s", "-o", output), 1, "cover none of the trace");
  assert_cli_refuses(run_cli("cut", path, "--process", "Bank", "-o", output), 1,
                     "did you mean “org.secret.bank”?");
  assert_cli_refuses(run_cli("cut", path, "-o", scratch_path("no/folder")), 1, "Its folder does not exist");

  g_autoptr(GByteArray) eventless = trace_new();
  put_fields(eventless, 0, "45{1{1:'Linux'}}");
  assert_cli_refuses(run_cli("cut", trace_save(eventless), "-o", output), 1, "covers no time");
}

/* Of a whole trace, nothing that Tacho reads is lost. */
static void
test_whole_trace(gconstpointer name)
{
  static const char *const queries[] = {
    "select ts, dur, name, category from slice where dur >= 0 order by 1, 2, 3, 4",
    "select key, display_value, count(*) from slice join args using (arg_set_id) where key not glob "
    "'debug.cut.*' "
    "group by 1, 2",
    "select a.ts, b.ts from flow join slice a on a.id = slice_out join slice b on b.id = slice_in where a.id "
    "!= b.id "
    "order by 1, 2",
    "select name, type, unit, count(*), total(value) from counter join counter_track t on t.id = track_id "
    "where name not glob 'cpu*' group by 1, 2, 3",
    "select name, count(*) from ftrace_event where name not glob 'cpu_frequency*' group by 1",
    "select blocked_function, io_wait, count(*) from thread_state group by 1, 2",
    "select ts, prio, tag, msg from android_logs where ts >= trace_start() and ts <= trace_end() order by 1, "
    "2, 3, 4",
    "select s.ts, s.cpu, c.depth, f.name, f.rel_pc from perf_sample s join stack_profile_callsite c on c.id "
    "= callsite_id "
    "join stack_profile_frame f on f.id = frame_id order by 1, 2",
  };
  const char *path = shared_path(name);
  if (path == NULL)
    return;
  g_auto(Asker) whole = asker_new(load_path(path));
  g_auto(Asker) saved = asker_new(save_and_load(whole.trace, &(TachoCutOptions){ 0, TACHO_TIME_MAX }, NULL));
  for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
    g_autofree char *wanted = ask_for_text(&whole, queries[i]);
    g_autofree char *found = ask_for_text(&saved, queries[i]);
    size_t same = 0;
    while (wanted[same] != '\0' && wanted[same] == found[same])
      same++;
    const size_t line = same - MIN(same, 60);
    if (wanted[same] != found[same])
      g_test_fail_printf("%s: “%.160s” became “%.160s”", queries[i], wanted + line, found + line);
  }
}

int
main(int argc, char **argv)
{
  static const char *const shared[] = {
    "traces/pixel4-api31-atrace.pftrace",  "traces/emulator-perf-cpu-clock.pftrace",
    "traces/pixel8-battery-rails.pftrace", "traces/linux-guest-kernel72.pftrace",
    "json-traces/chrome-flow.json",        "text-traces/trappy-thermal.txt"
  };
  test_init(&argc, &argv);
  g_test_add_func("/contents/state-is-written-again", test_state_is_written_again);
  g_test_add_func("/contents/notes", test_notes);
  g_test_add_func("/contents/perfetto-shows-it", test_perfetto_shows_it);
  g_test_add_func("/contents/some-processes", test_some_processes);
  g_test_add_func("/contents/anonymous", test_anonymous);
  g_test_add_func("/contents/anonymous-system", test_anonymous_system);
  g_test_add_func("/contents/chosen-text-stays", test_chosen_text_stays);
  g_test_add_func("/contents/launch", test_launch);
  g_test_add_func("/contents/cancelling-keeps-the-old-file", test_cancelling_keeps_the_old_file);
  g_test_add_func("/contents/joined-with-another", test_joined_with_another);
  g_test_add_func("/contents/command", test_command);
  for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
    g_autofree char *name = g_strconcat("/contents/whole/", shared[i], NULL);
    g_test_add_data_func(name, shared[i], test_whole_trace);
  }
  return g_test_run();
}
