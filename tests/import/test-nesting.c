/* Threads' slices are nested apart from each other and last of all, behind a preview of the rest. */
#include "import/import.h"
#include "support/ask.h"
#include "support/fields.h"
#include "support/trace-writer.h"
#include "trace/derived/thread-states.h"

enum {
  FIRST_TID = 11,
  THREADS = 12,
  ROUNDS = 6000,
  DEEPEST = 6,
};

typedef struct {
  int32_t tid;
  int64_t ts;
  int64_t duration;
  uint32_t depth;
  const char *name;
} Slice;

/* Writes events, and notes what they should come to. Each event has a time of its own. */
typedef struct {
  GByteArray *bytes;
  int64_t now;
  GArray *slices;
  GString *flows;
  guint open[THREADS][DEEPEST + 1];
  uint32_t depth[THREADS];
} Model;

static void
expect_begin(Model *model, int thread, const char *name, int64_t duration)
{
  const Slice slice = { FIRST_TID + thread, model->now, duration, model->depth[thread], name };
  if (duration != 0)
    model->open[thread][model->depth[thread]++] = model->slices->len;
  g_array_append_val(model->slices, slice);
}

static void
expect_end(Model *model, int thread)
{
  Slice *slice = &g_array_index(model->slices, Slice, model->open[thread][--model->depth[thread]]);
  slice->duration = model->now - slice->ts;
}

static void
put_binder(Model *model, int thread, int field, int64_t id, const char *more)
{
  g_autofree char *fields = g_strdup_printf("%d{1:%" G_GINT64_FORMAT " %s}", field, id, more);
  put_event_fields(model->bytes, ++model->now, FIRST_TID + thread, fields);
}

static void
make_call(Model *model, int client, int server, bool is_one_way)
{
  enum {
    SEND = 50,
    RECEIVE = 51,
  };
  const int64_t id = model->now;
  put_binder(model, client, SEND, id, is_one_way ? "7:1" : "");
  expect_begin(model, client, is_one_way ? "binder transaction async" : "binder transaction", -!is_one_way);
  put_binder(model, server, RECEIVE, id, "");
  expect_begin(model, server, is_one_way ? "binder async rcv" : "binder reply", -!is_one_way);
  g_string_append_printf(model->flows, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "\n", model->now - 1,
                         model->now);
  if (is_one_way)
    return;
  put_binder(model, server, SEND, id + 1, "5:1");
  expect_end(model, server);
  put_binder(model, client, RECEIVE, id + 1, "");
  expect_end(model, client);
}

/* A track event goes to the same track as the markers, and so must find them nested already. Half of the
 * threads have none. */
static void
begin_or_end(Model *model, int thread)
{
  const bool begins = model->depth[thread] == 0 || (model->depth[thread] < DEEPEST && g_test_rand_bit());
  model->now++;
  if (thread % 2 == 1 && g_test_rand_int_range(0, 30) == 0)
    put_fields(model->bytes, model->now, begins ? "11{9:1 11:%d 23:'step'}" : "11{9:2 11:%d}", 1 + thread);
  else
    put_event_fields(model->bytes, model->now, FIRST_TID + thread,
                     begins ? "3{2:'B|10|step'}" : "3{2:'E|10'}");
  if (begins)
    expect_begin(model, thread, "step", -1);
  else
    expect_end(model, thread);
}

static void
test_seeded(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(Slice));
  g_autoptr(GString) flows = g_string_new(NULL);
  Model model = { bytes, 0, slices, flows };
  for (int thread = 0; thread < THREADS; thread++)
    put_fields(bytes, 0, "13:1 60{1:%d 4{1:10 2:%d}}", 1 + thread, FIRST_TID + thread);
  for (int round = 0; round < ROUNDS; round++) {
    const int thread = g_test_rand_int_range(0, THREADS);
    if (g_test_rand_int_range(0, 5) == 0)
      make_call(&model, thread, (thread + g_test_rand_int_range(1, THREADS)) % THREADS, g_test_rand_bit());
    else
      begin_or_end(&model, thread);
  }

  g_autoptr(GString) expected = g_string_new(NULL);
  for (guint i = 0; i < slices->len; i++) {
    const Slice *slice = &g_array_index(slices, Slice, i);
    g_string_append_printf(expected, "%d,%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%u,%s\n", slice->tid,
                           slice->ts, slice->duration, slice->depth, slice->name);
  }
  g_auto(Asker) asker = asker_new(trace_load(bytes));
  assert_answer(
      &asker,
      "SELECT tid, ts - $from, dur, depth, s.name FROM slice s JOIN thread_track t ON t.id = track_id "
      "JOIN thread USING (utid) ORDER BY ts",
      expected->str);
  assert_answer(&asker,
                "SELECT a.ts - $from, b.ts - $from FROM flow JOIN slice a ON a.id = slice_out "
                "JOIN slice b ON b.id = slice_in ORDER BY a.ts",
                flows->str);
}

typedef struct {
  TachoTrace *preview;
  GThread *reader;
  GCancellable *cancellable; /* or NULL */
} Watcher;

/* As the window does, while the import goes on. */
static gpointer
read_preview(gpointer preview)
{
  g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(TachoThreadId));
  g_array_append_vals(threads, &(TachoThreadId){ 1 }, 1);
  g_assert_true(tacho_trace_build_indexes(preview, NULL, NULL));
  tacho_trace_build_states(preview, threads, NULL);
  return dump_all(preview);
}

static void
take_preview(TachoTrace *preview, gpointer user_data)
{
  Watcher *watcher = user_data;
  g_assert_null(watcher->preview);
  watcher->preview = tacho_trace_ref(preview);
  watcher->reader = g_thread_new(NULL, read_preview, preview);
  g_cancellable_cancel(watcher->cancellable);
}

static TachoTrace *
import_watched(const GByteArray *bytes, Watcher *watcher, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(trace_save(bytes));
  return tacho_import_with_preview(file, NULL, take_preview, watcher, watcher->cancellable, error);
}

static void
test_preview(gconstpointer cancels)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 1, 0, 600000);
  put_slice(bytes, 0, 0, 10 * MS, 7);
  put_slice(bytes, 1, 2 * MS, 3 * MS, 8);
  Watcher watcher = { 0 };
  g_autoptr(TachoTrace) plain = import_watched(bytes, &watcher, NULL);
  g_assert_null(watcher.preview);

  put_many_slices(bytes, MS, 7);
  g_autoptr(GCancellable) cancellable = watcher.cancellable = cancels != NULL ? g_cancellable_new() : NULL;
  g_autoptr(GError) error = NULL;
  TachoTrace *whole = import_watched(bytes, &watcher, &error);
  g_autoptr(TachoTrace) preview = watcher.preview;
  g_assert_nonnull(preview);
  g_autofree char *seen = g_thread_join(watcher.reader), *expected = dump_all(plain);
  g_assert_cmpstr(seen, ==, expected);
  if (cancels != NULL) {
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  } else {
    g_assert_no_error(error);
    g_assert_true(tacho_trace_build_indexes(whole, NULL, NULL));
    g_auto(Asker) asker = asker_new(whole);
    assert_answer(&asker, "SELECT count(*), sum(dur) FROM slice",
                  G_STRINGIFY(MANY_SLICES) "," G_STRINGIFY(MANY_SLICES) "\n");
  }
  /* It outlives the whole trace's other users. */
  g_autofree char *later = dump_all(preview);
  g_assert_cmpstr(later, ==, expected);
  g_assert_cmpuint(preview->slice_tracks->len, ==, 0);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/nesting/seeded", test_seeded);
  g_test_add_data_func("/nesting/preview", NULL, test_preview);
  g_test_add_data_func("/nesting/cancelled-after-a-preview", "", test_preview);
  return g_test_run();
}
