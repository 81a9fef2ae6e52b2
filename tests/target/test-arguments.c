/* Taking other processes' arguments out of a device's trace. */
#include "support/trace-writer.h"
#include "target/recording/pass-joiner.h"

#define MARK "the-shell"
#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum {
  INIT = 1,
  ADBD = 50,
  SHELL = 100,
};

static GByteArray *
begin(void)
{
  GByteArray *trace = trace_new();
  g_test_queue_destroy((GDestroyNotify)g_byte_array_unref, trace);
  put_slice(trace, 0, 0, MS, SHELL);
  return trace;
}

static void
put_process(GByteArray *trace, int64_t at, int32_t pid, int32_t parent, const char *const *cmdline)
{
  Pftrace__ProcessTree__Process process = { MESSAGE(process_tree__process), SET(pid, pid), SET(ppid, parent),
                                            .n_cmdline = g_strv_length((char **)cmdline),
                                            .cmdline = (char **)cmdline };
  Pftrace__ProcessTree tree = { MESSAGE(process_tree), .n_processes = 1,
                                .processes = (Pftrace__ProcessTree__Process *[]){ &process } };
  put_packet(trace, (Pftrace__TracePacket){ SET(timestamp, T0 + at), .process_tree = &tree });
}

/* The filtered file is scratch_path("out"). */
static TachoOutputFile *
filter_file(const char *path, const char *mark)
{
  g_autoptr(GFile) output = g_file_new_for_path(scratch_path("out"));
  TachoOutputFile *file = tacho_output_file_new(output, NULL, NULL);
  g_test_queue_destroy((GDestroyNotify)tacho_output_file_free, file);
  g_autoptr(TachoJoiner) joiner = tacho_joiner_new(file, 1);
  tacho_joiner_filter_arguments(joiner, mark);
  g_assert_true(tacho_joiner_add_file(joiner, path, NULL));
  return file;
}

static void
filter(const GByteArray *trace, const char *mark)
{
  g_assert_true(tacho_output_file_keep(filter_file(trace_save(trace), mark), NULL));
}

static bool
output_has(const char *text)
{
  return file_has(scratch_path("out"), text);
}

/* Those of the output's process trees, with "|" between the strings and ";" after each. */
static const char *
list_command_lines(void)
{
  g_autoptr(GBytes) bytes = read_file(scratch_path("out"));
  Pftrace__Trace *trace =
      pftrace__trace__unpack(NULL, g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
  g_assert_nonnull(trace);
  GString *list = g_string_new(NULL);
  for (size_t i = 0; i < trace->n_packet; i++) {
    const Pftrace__ProcessTree *tree = trace->packet[i]->process_tree;
    for (size_t p = 0; tree != NULL && p < tree->n_processes; p++)
      for (size_t word = 0, count = tree->processes[p]->n_cmdline; word < count; word++)
        g_string_append_printf(list, "%s%c", tree->processes[p]->cmdline[word], word + 1 < count ? '|' : ';');
  }
  pftrace__trace__free_unpacked(trace, NULL);
  char *text = g_string_free(list, FALSE);
  g_test_queue_free(text);
  return text;
}

static void
test_names(void)
{
  GByteArray *trace = begin();
  put_process(trace, 0, 10, INIT, LIST("/usr/bin/db", "--password=secret"));
  put_process(trace, 0, 11, INIT, LIST("titled --password=secret"));
  put_process(trace, 0, 12, INIT, LIST("both\t--password=secret", "secret"));
  put_process(trace, 0, 13, INIT, LIST("com.example.app:remote"));
  put_process(trace, 0, 14, INIT, LIST("/vendor/bin/hw/android.hardware.health@2.1-service"));
  filter(trace, NULL);
  g_assert_cmpstr(
      list_command_lines(), ==,
      "/usr/bin/db;titled;both;com.example.app:remote;/vendor/bin/hw/android.hardware.health@2.1-service;");
}

/* Perfetto lists a process some time after its fork, in any order, and only if it is still there. */
static void
test_descendants(void)
{
  GByteArray *trace = begin();
  put_process(trace, 9 * MS, 102, 101, LIST("child", "own"));
  put_process(trace, 9 * MS, 101, SHELL, LIST("command", "own"));
  put_process(trace, 9 * MS, SHELL, ADBD, LIST("sh", "-c", MARK));
  put_process(trace, 9 * MS, 105, INIT, LIST("daemon", "own"));
  put_process(trace, 9 * MS, 200, ADBD, LIST("sibling", "secret"));
  put_process(trace, 9 * MS, 300, 300, LIST("loop", "secret"));
  put_new_task(trace, 4 * MS, 104, 105, "daemon", false);
  put_new_task(trace, 3 * MS, 103, 104, "gone", false);
  put_new_task(trace, 2 * MS, 101, 103, "thread", true);
  filter(trace, MARK);
  g_assert_cmpstr(list_command_lines(), ==, "child|own;command|own;sh;daemon|own;sibling;loop;");
}

static void
test_reused_ids(void)
{
  GByteArray *trace = begin();
  put_process(trace, 0, 101, INIT, LIST("before", "secret"));
  put_process(trace, 0, 110, SHELL, LIST("child-of-before", "secret"));
  put_new_task(trace, 1 * MS, ADBD, SHELL, "sh", false);
  put_new_task(trace, 2 * MS, SHELL, 101, "command", false);
  put_process(trace, 3 * MS, SHELL, ADBD, LIST("sh", "-c", MARK));
  put_process(trace, 3 * MS, 101, SHELL, LIST("command", "own"));
  put_process(trace, 3 * MS, 102, 101, LIST("child", "own"));
  put_new_task(trace, 4 * MS, INIT, 101, "after", false);
  put_process(trace, 5 * MS, 101, INIT, LIST("after", "secret"));
  put_process(trace, 5 * MS, 102, ADBD, LIST("fork-lost", "secret"));
  filter(trace, MARK);
  g_assert_cmpstr(list_command_lines(), ==,
                  "before;child-of-before;sh;command|own;child|own;after;fork-lost;");
}

static void
test_compressed(gconstpointer data)
{
  const TachoCompression compression = GPOINTER_TO_INT(data);
  GByteArray *inner = begin();
  put_process(inner, 0, SHELL, ADBD, LIST("sh", "-c", MARK));
  put_process(inner, 0, 101, SHELL, LIST("command", "own"));
  put_process(inner, 0, 10, INIT, LIST("db", "secret"));
  g_autoptr(GByteArray) packed = compress_bytes(inner->data, inner->len, compression);
  const ProtobufCBinaryData bytes = { packed->len, packed->data };
  GByteArray *trace = begin();
  put_packet(trace, compression == TACHO_ZSTD ? (Pftrace__TracePacket){ SET(zstd_compressed_packets, bytes) }
                                              : (Pftrace__TracePacket){ SET(compressed_packets, bytes) });
  filter(trace, MARK);
  g_assert_cmpstr(list_command_lines(), ==, "sh;command|own;db;");
}

static void
test_sdk_descriptor(void)
{
  GByteArray *trace = begin();
  Pftrace__TrackDescriptor__Process process = { MESSAGE(track_descriptor__process), SET(pid, 10),
                                                .n_cmdline = 2,
                                                .cmdline = (char **)LIST("browser --a=secret", "secret"),
                                                .process_name = (char *)"browser --a=secret" };
  Pftrace__TrackDescriptor track = { MESSAGE(track_descriptor), SET(uuid, 7), .process = &process };
  put_packet(trace, (Pftrace__TracePacket){ .track_descriptor = &track });
  filter(trace, NULL);
  g_assert_true(output_has("browser"));
  g_assert_false(output_has("secret"));
}

/* A packet that is added later, as the warnings are, must not vanish in the broken one. */
static void
test_cut_off(void)
{
  GByteArray *trace = begin();
  put_process(trace, 0, 10, INIT, LIST("db", "secret", "and more than is left"));
  g_byte_array_set_size(trace, trace->len - 20);
  TachoOutputFile *file = filter_file(trace_save(trace), NULL);
  g_autoptr(GByteArray) later = g_byte_array_new();
  put_frequency(later, 0, 0, 1234);
  g_assert_true(tacho_output_file_append(file, later->data, later->len, NULL));
  g_assert_true(tacho_output_file_keep(file, NULL));

  g_assert_false(output_has("secret"));
  g_autoptr(TachoTrace) read = import_path(scratch_path("out"), NULL);
  g_assert_nonnull(find_problem(read, "cut_off"));
  g_assert_null(find_problem(read, "damaged"));
  g_assert_cmpuint(read->highest_khz, ==, 1234);
}

static void
test_damaged(void)
{
  GByteArray *trace = begin();
  const guint broken = trace->len;
  put_process(trace, 0, 10, INIT, LIST("db", "secret"));
  trace->data[broken] = 0;
  put_process(trace, 0, 11, INIT, LIST("later", "secret"));
  put_frequency(trace, 0, 0, 1234);
  filter(trace, NULL);

  g_assert_false(output_has("secret"));
  g_assert_true(output_has("later"));
  g_autoptr(TachoTrace) read = import_path(scratch_path("out"), NULL);
  g_assert_nonnull(find_problem(read, "damaged"));
  g_assert_cmpuint(read->highest_khz, ==, 1234);
}

static void
test_phone(gconstpointer name)
{
  const char *path = shared_path(name);
  if (path == NULL)
    return;
  g_assert_true(tacho_output_file_keep(filter_file(path, MARK), NULL));
  g_autoptr(TachoTrace) before = import_path(path, NULL);
  g_autoptr(TachoTrace) after = import_path(scratch_path("out"), NULL);
  g_autofree char *threads = dump_table(before, "threads");
  g_autofree char *slices = dump_table(before, "sched");
  assert_table(after, "threads", threads);
  assert_table(after, "sched", slices);
  g_assert_cmpuint(after->problems->len, ==, before->problems->len);
  g_assert_cmpuint(after->file_size, !=, before->file_size);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/arguments/names", test_names);
  g_test_add_func("/arguments/descendants", test_descendants);
  g_test_add_func("/arguments/reused-ids", test_reused_ids);
  g_test_add_data_func("/arguments/deflate", GINT_TO_POINTER(TACHO_DEFLATE), test_compressed);
  g_test_add_data_func("/arguments/zstd", GINT_TO_POINTER(TACHO_ZSTD), test_compressed);
  g_test_add_func("/arguments/sdk-descriptor", test_sdk_descriptor);
  g_test_add_func("/arguments/cut-off", test_cut_off);
  g_test_add_func("/arguments/damaged", test_damaged);
  g_test_add_data_func("/arguments/pixel", "traces/pixel4-api31-atrace.pftrace", test_phone);
  g_test_add_data_func("/arguments/android-go", "traces/armv7-go-api35-startup.pftrace", test_phone);
  return g_test_run();
}
