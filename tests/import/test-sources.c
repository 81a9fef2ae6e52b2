/* Where bytes come from: archives, pipes, files that change, and more than there is room for. */
#include "import/import.h"
#include "support/same-traces.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define FIXTURES g_test_get_filename(G_TEST_DIST, "fixtures", NULL)

static const char *const fixtures[] = { "guest-two-clusters.pftrace", "guest-workload.txt",
                                        "guest-workload.dat" };

static const char *
fixture_path(const char *name)
{
  return g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL);
}

static void
test_archives(void)
{
  static const char *const scripts[] = {
    "zip -qr out.zip report",
    "zip -qr -0 out.zip report",
    "zip -qr - report | cat >out.zip",
    "tar czf out.zip report",
    "gzip report/FS/trace; zip -qr out.zip report",
  };
  if (!has_program("zip"))
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
    const TachoTrace *plain = keep_import(fixture_path(fixtures[i]));
    for (size_t script = 0; script < G_N_ELEMENTS(scripts); script++) {
      g_test_message("%s: %s", fixtures[i], scripts[script]);
      /* As in a bug report, the trace is not the first file or the largest, and its name tells nothing. */
      run_script("rm -rf report out.zip; mkdir -p report/FS; { echo 'a-1 [000] 1.0: quoted: line'; seq "
                 "300000; } >report/a.txt;"
                 "cp \"$1\" report/FS/trace",
                 fixture_path(fixtures[i]));
      run_script(scripts[script], NULL);
      const TachoTrace *trace = keep_import(scratch_path("out.zip"));
      assert_same_events(plain, trace, 0);
      g_assert_cmpuint(trace->problems->len, ==, plain->problems->len);
    }
  }
}

static void
test_archive_of_several(void)
{
  if (!has_program("zip"))
    return;
  run_script("zip -qj out.zip \"$1\"/guest-*.pftrace; cp \"$1\"/guest-*.pftrace less; truncate -s 9000 less;"
             "zip -q out.zip less",
             FIXTURES);
  assert_contains(find_problem(keep_import(scratch_path("out.zip")), "other_traces")->message,
                  "2 traces; only the largest, “guest-two-clusters.pftrace”");
}

static void
test_cut_archive(void)
{
  if (!has_program("zip"))
    return;
  run_script("zip -qj out.zip \"$1\"; truncate -s $(($(wc -c <out.zip) * 3 / 4)) out.zip",
             fixture_path(fixtures[0]));
  const TachoTrace *trace = keep_import(scratch_path("out.zip"));
  assert_contains(find_problem(trace, "cut_off")->message, "archive is damaged or cut off");
  g_assert_cmpuint(count_rows(trace, "sched"), >, 0);
}

static void
test_archives_that_are_refused(void)
{
  static const char *const cases[][2] = {
    { "zip -qj -P secret out.zip \"$1\"", "encrypted" },
    { "seq 9 >a; seq 8 >b; zip -q out.zip a b", "no trace" },
    { "echo '{\"traceEvents\": []}' >a; zip -q out.zip a", "JSON trace holds no events" },
    { "gzip <\"$1\" | gzip | gzip | gzip | gzip >out.zip", "more than 4 times" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases) && has_program("zip"); i++) {
    g_remove(scratch_path("out.zip"));
    run_script(cases[i][0], fixture_path(fixtures[0]));
    g_autoptr(GError) error = NULL;
    g_assert_null(import_path(scratch_path("out.zip"), &error));
    assert_contains(error->message, cases[i][1]);
  }
}

static void
test_compressions(void)
{
  static const char *const programs[] = { "gzip", "zstd", "xz", "bzip2", "lz4" };
  for (size_t i = 0; i < G_N_ELEMENTS(programs) && has_program(programs[i]); i++) {
    g_autofree char *script = g_strconcat(
        "pack=", programs[i],
        "; sched() { \"$TACHO_CLI\" export --table sched \"$1\"; }; sched \"$1\" >plain; test -s plain;"
        "$pack <\"$1\" >whole; sched whole | cmp - plain;"
        "{ head -c 5000 \"$1\" | $pack; tail -c +5001 \"$1\" | $pack; } | sched - | cmp - plain;"
        "tar cf - -C \"${1%/*}\" \"${1##*/}\" | $pack | sched - | cmp - plain;"
        "head -c -20 whole >cut; sched cut 2>said >/dev/null || test $? = 1; grep -q 'cut off' said",
        NULL);
    run_script(script, fixture_path("guest-two-clusters.pftrace"));
  }
}

static void
test_pipes(void)
{
  for (size_t i = 0; i < G_N_ELEMENTS(fixtures) && has_program("zip"); i++)
    run_script("sched() { \"$TACHO_CLI\" export --table sched \"$1\"; }; sched \"$1\" >plain; test -s plain;"
               "cat \"$1\" | sched - | cmp - plain;"
               "gzip <\"$1\" | sched /dev/stdin | cmp - plain;"
               "zip -qj - \"$1\" | sched - | cmp - plain",
               fixture_path(fixtures[i]));
}

/* Packets from before sequence ids give nothing else to resume at. */
static void
test_resumes_at_sync_marker(void)
{
  static const uint8_t sync[] = { 0x0a, 0x13, 0xa2, 0x02, 0x10, 0x82, 0x47, 0x7a, 0x76, 0xb2, 0x8d,
                                  0x42, 0xba, 0x81, 0xdc, 0x33, 0x32, 0x6d, 0x57, 0xa0, 0x79 };
  /* A bundle of CPU 0 with one cpu_frequency: at 5 ns, 100 kHz. */
  static const uint8_t step[] = { 0x0a, 0x10, 0x0a, 0x0e, 0x08, 0x00, 0x12, 0x0a, 0x10,
                                  0x01, 0x08, 0x05, 0x5a, 0x04, 0x08, 0x64, 0x10, 0x00 };
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_byte_array_append(bytes, step, sizeof step);
  g_byte_array_append(bytes, (const uint8_t *)"\xff\0\xff\0", 4);
  g_byte_array_append(bytes, step, sizeof step);
  g_byte_array_append(bytes, sync, sizeof sync);
  g_byte_array_append(bytes, step, sizeof step);
  bytes->data[bytes->len - 7] = 9;
  bytes->data[bytes->len - 3] = 101;
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_assert_cmpuint(count_rows(trace, "cpufreq"), ==, 2);
  assert_contains(find_problem(trace, "damaged")->message, "1 place; 43");
}

/* Each would be skipped if it repeated from the file's start, or to the letter. */
static const char *
write_long_trace(bool is_text)
{
  enum {
    SIZE = 16 * 1024 * 1024
  };
  g_autoptr(GString) long_trace = g_string_new(is_text ? "# tracer: nop\n" : "");
  g_autoptr(GByteArray) head = trace_begin("6.2.0");
  g_autoptr(GByteArray) part = trace_random(2, 500);
  if (!is_text)
    g_string_append_len(long_trace, (const char *)head->data, head->len);
  for (int second = 1; long_trace->len < SIZE; second++) {
    if (is_text)
      g_string_append_printf(long_trace,
                             " w-7 [000] d..2 %d.000000: sched_switch: prev_comm=w prev_pid=7 prev_prio=120 "
                             "prev_state=S ==> next_comm=w next_pid=7 next_prio=120\n",
                             second);
    else
      g_string_append_len(long_trace, (const char *)part->data, part->len);
  }
  return scratch_write("long", long_trace->str, long_trace->len);
}

static void
run_once(double fraction, gpointer data)
{
  const char **script = data;
  if (*script != NULL)
    run_script(g_steal_pointer(script), NULL);
}

static void
test_file_changes_while_it_loads(void)
{
  static const char *const cases[][2] = {
    { ": >long", "cut_off" },
    { "yes | head -c $(wc -c <long) | dd of=long bs=1M conv=notrunc", "damaged" },
    { "echo other >new; mv new long", NULL },
    { "rm long", NULL },
  };
  for (int is_text = 0; is_text < 2; is_text++) {
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
      g_autoptr(GFile) file = g_file_new_for_path(write_long_trace(is_text));
      const char *script = cases[i][0];
      g_autoptr(TachoTrace) trace = tacho_import(file, run_once, &script, NULL, NULL);
      g_assert_null(script);
      g_assert_nonnull(trace);
      if (cases[i][1] != NULL)
        g_assert_nonnull(find_problem(trace, cases[i][1]));
      else
        g_assert_true(find_problem(trace, "cut_off") == NULL && find_problem(trace, "damaged") == NULL);
    }
  }
}

static void
test_expansion_is_limited(void)
{
  enum {
    BLOCK = 16 * 1024 * 1024,
    TERABYTE_OF_BLOCKS = 65536
  };
  g_autofree uint8_t *zeros = g_malloc0(BLOCK);
  g_autoptr(GByteArray) block = compress_bytes(zeros, BLOCK, TACHO_ZSTD);
  g_autoptr(GByteArray) plain = trace_random(1, 10);
  g_autoptr(GByteArray) bomb = compress_bytes(plain->data, plain->len, TACHO_ZSTD);
  for (int i = 0; i < TERABYTE_OF_BLOCKS; i++)
    g_byte_array_append(bomb, block->data, block->len);
  g_autoptr(TachoTrace) trace = trace_load(bomb);
  assert_contains(find_problem(trace, "cut_off")->message, "expands more than 500 times");
  g_assert_cmpuint(tacho_trace_cpu(trace, 0)->sched.switches.rows.count, ==, 10);
}

static void
test_out_of_memory(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip("The sanitizers cannot start under a limit on address space");
#else
  /* An endless trace, so the limit is certain to be met. */
  static const char *const writers[] = {
    "printf '\\n\\2P\\7'; while cat \"$1\"; do :; done",
    "awk 'BEGIN { for (;;) printf \"w-7 [0] %d.0: tracing_mark_write: B|7|%0200d\\n\", ++i, i }'",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
    g_autofree char *script = g_strdup_printf(
        "ulimit -v 500000; status=0; { %s; } | TACHO_THREADS=2 \"$TACHO_CLI\" info - 2>said || status=$?;"
        "cat said; test $status = 1; grep -q 'not enough memory' said",
        writers[i]);
    run_script(script, write_long_trace(false));
  }
#endif
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/sources/archives", test_archives);
  g_test_add_func("/sources/archive-of-several", test_archive_of_several);
  g_test_add_func("/sources/cut-archive", test_cut_archive);
  g_test_add_func("/sources/archives-that-are-refused", test_archives_that_are_refused);
  g_test_add_func("/sources/compressions", test_compressions);
  g_test_add_func("/sources/pipes", test_pipes);
  g_test_add_func("/sources/resumes-at-sync-marker", test_resumes_at_sync_marker);
  g_test_add_func("/sources/file-changes-while-it-loads", test_file_changes_while_it_loads);
  g_test_add_func("/sources/expansion-is-limited", test_expansion_is_limited);
  g_test_add_func("/sources/out-of-memory", test_out_of_memory);
  return g_test_run();
}
