#include "cli/options/threads.h"

#include "analysis/thread-match.h"
#include "base/format.h"
#include "cli/messages.h"

#include <glib/gi18n.h>

static const char *
name_of(const TachoTrace *trace, TachoThreadId id)
{
  return tacho_trace_string(trace, tacho_trace_thread(trace, id)->name);
}

static const char *
find_similar_name(const TachoTrace *trace, const char *text)
{
  g_autofree char *wanted = tacho_fold(text);
  for (TachoThreadId id = TACHO_IDLE_THREAD + 1; *wanted != '\0' && id < trace->threads->len; id++) {
    g_autofree char *name = name_of(trace, id) != NULL ? tacho_fold(name_of(trace, id)) : NULL;
    if (name != NULL && strstr(name, wanted) != NULL)
      return name_of(trace, id);
  }
  return NULL;
}

static bool *
find_threads(const TachoTrace *trace, const char *typed)
{
  /* Blanks around it count only when a thread's name has them, as one that the kernel cut short may. */
  bool is_name = false;
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    is_name |= g_strcmp0(tacho_trace_string(trace, tacho_trace_thread(trace, thread)->name), typed) == 0;
  g_autofree char *text = is_name ? g_strdup(typed) : g_strstrip(g_strdup(typed));
  g_autofree bool *flags = g_new0(bool, trace->threads->len + 1);
  gint64 tid = 0;
  g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &tid, NULL);
  bool has_tid = false, has_name = false;
  for (TachoThreadId id = TACHO_IDLE_THREAD + 1; tid > 0 && id < trace->threads->len; id++)
    has_tid |= flags[id] = tacho_trace_thread(trace, id)->tid == tid;
  for (TachoThreadId id = TACHO_IDLE_THREAD + 1; !has_tid && id < trace->threads->len; id++)
    has_name |= flags[id] = tacho_thread_name_matches(name_of(trace, id), text);
  if (has_tid || has_name)
    return g_steal_pointer(&flags);

  const char *similar = tid == 0 ? find_similar_name(trace, text) : NULL;
  if (similar != NULL)
    tacho_cli_fail(_("The trace has no thread “%s”; did you mean “%s”?"), text, similar);
  else
    tacho_cli_fail(_("The trace has no thread “%s”; “tacho-cli export --table threads” lists them"), text);
  return NULL;
}

bool *
tacho_cli_find_threads(const TachoTrace *trace, char *const *texts)
{
  g_autofree bool *all = g_new0(bool, trace->threads->len + 1);
  for (; *texts != NULL; texts++) {
    g_autofree bool *flags = find_threads(trace, *texts);
    if (flags == NULL)
      return NULL;
    for (TachoThreadId id = 0; id < trace->threads->len; id++)
      all[id] |= flags[id];
  }
  return g_steal_pointer(&all);
}

static GArray *
list_threads(const TachoScope *scope, bool must_live_in_range)
{
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(TachoThreadId));
  for (TachoThreadId id = 0; id < scope->trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(scope->trace, id);
    const bool lives = thread->start < scope->end && (thread->end == 0 || thread->end > scope->start);
    if (tacho_scope_has_thread(scope, id) && (lives || !must_live_in_range))
      g_array_append_val(threads, id);
  }
  return threads;
}

bool
tacho_cli_choose_one_thread(const TachoScope *scope, const char *text, TachoThreadId *chosen)
{
  enum {
    MOST_LISTED = 8
  };
  const TachoTrace *trace = scope->trace;
  g_autoptr(GArray) living = list_threads(scope, true);
  g_autoptr(GArray) threads = living->len > 0 ? g_array_ref(living) : list_threads(scope, false);
  *chosen = g_array_index(threads, TachoThreadId, 0);
  if (threads->len == 1)
    return true;
  g_autoptr(GString) list = g_string_new(NULL);
  bool share_their_tid = true;
  for (guint i = 0; i < threads->len; i++) {
    const int64_t tid = tacho_trace_thread(trace, g_array_index(threads, TachoThreadId, i))->tid;
    share_their_tid &= tid == tacho_trace_thread(trace, *chosen)->tid;
    if (i < MOST_LISTED)
      g_string_append_printf(list, "%s%" G_GINT64_FORMAT, i > 0 ? ", " : "", tid);
  }
  if (share_their_tid)
    tacho_cli_fail(_("“%s” means several threads, which had one id in turn; choose one with --from and --to"),
                   text);
  else
    tacho_cli_fail(_("“%s” means several threads; choose one by its id: %s%s"), text, list->str,
                   threads->len > MOST_LISTED ? ", …" : "");
  return false;
}
