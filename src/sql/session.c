#include "sql/session.h"

#include "sql/dialect.h"
#include "sql/functions.h"
#include "sql/overlaps.h"
#include "sql/result.h"
#include "sql/sandbox.h"
#include "sql/virtual-tables.h"

#include <glib/gi18n.h>

enum {
  STEPS_BETWEEN_CANCEL_CHECKS = 1000,
  BYTES_TO_HAND_ON = 16 * 1024 * 1024,
};

struct TachoSqlSession {
  TachoTrace *trace;
  GMutex lock;
  sqlite3 *database;
  TachoQueryContext context;
};

/* One query while it runs. */
typedef struct {
  TachoSqlSession *session;
  const TachoQuery *query;
  char *script; /* a copy, for the dialect to change */
  const char *statement;
  TachoSqlToken culprit;
} Run;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

TachoSqlSession *
tacho_sql_session_new(TachoTrace *trace)
{
  g_return_val_if_fail(trace != NULL, NULL);
  TachoSqlSession *session = g_atomic_rc_box_new0(TachoSqlSession);
  session->trace = tacho_trace_ref(trace);
  g_mutex_init(&session->lock);
  return session;
}

static void
clear_session(gpointer data)
{
  TachoSqlSession *session = data;
  sqlite3_close(session->database);
  g_mutex_clear(&session->lock);
  tacho_trace_unref(session->trace);
}

void
tacho_sql_session_unref(TachoSqlSession *session)
{
  g_atomic_rc_box_release_full(session, clear_session);
}

static int
is_cancelled(void *context)
{
  return g_cancellable_is_cancelled(((TachoQueryContext *)context)->cancellable);
}

static gboolean
fail_for_memory(GError **error)
{
  g_set_error_literal(
      error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_NO_MEMORY,
      _("There is not enough memory for this query; ask for fewer rows, or for a shorter range"));
  return FALSE;
}

static gboolean
ensure_database(TachoSqlSession *session, GError **error)
{
  if (session->database != NULL)
    return TRUE;
  if (tacho_sandbox_open(&session->database) != SQLITE_OK ||
      tacho_sql_functions_register(session->database, session->trace) != SQLITE_OK ||
      tacho_virtual_tables_register(session->database, &session->context) != SQLITE_OK) {
    g_clear_pointer(&session->database, sqlite3_close);
    return fail_for_memory(error);
  }
  sqlite3_progress_handler(session->database, STEPS_BETWEEN_CANCEL_CHECKS, is_cancelled, &session->context);
  return TRUE;
}

/* Where SQLite gives no offset, its message mostly ends in the name that it is about. */
static TachoSqlToken
find_culprit(const Run *run, const char *message, int offset)
{
  TachoSqlToken last = tacho_sql_token_at(run->statement);
  const TachoSqlToken first = last;
  const char *name = g_strrstr(message, ": ");
  if (offset >= 0 && tacho_sql_token_at(run->statement + offset).length > 0) {
    TachoSqlToken token = tacho_sql_token_at(run->statement + offset);
    if (name != NULL && g_str_has_prefix(token.text, name + 2))
      token.length = MAX(token.length, strlen(name + 2));
    return token;
  }
  const char *dot = name != NULL ? strrchr(name, '.') : NULL;
  if (name != NULL)
    name = dot != NULL ? dot + 1 : name + 2;
  for (TachoSqlToken token = first; token.length > 0 && *token.text != ';';
       token = tacho_sql_token_after(token)) {
    if (name != NULL && tacho_sql_token_is(token, name))
      return token;
    last = token;
  }
  return strcmp(message, "incomplete input") == 0 ? last : first;
}

static gboolean
fail(Run *run, TachoQueryError code, GError **error)
{
  TachoSqlSession *session = run->session;
  const int status = sqlite3_extended_errcode(session->database);
  g_autofree char *message = g_utf8_make_valid(sqlite3_errmsg(session->database), -1);
  if (g_cancellable_set_error_if_cancelled(session->context.cancellable, error))
    return FALSE;
  if (status == SQLITE_NOMEM || status == SQLITE_IOERR_NOMEM)
    return fail_for_memory(error);
  run->culprit = find_culprit(run, message, sqlite3_error_offset(session->database));
  if (session->context.error != NULL)
    g_propagate_error(error, g_steal_pointer(&session->context.error));
  else if (status == SQLITE_AUTH || g_str_has_prefix(message, "not authorized"))
    g_set_error_literal(
        error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_FORBIDDEN,
        _("A query cannot use files, other databases or extensions, or change SQLite’s settings"));
  else
    g_set_error_literal(error, TACHO_QUERY_ERROR, code, message);
  return FALSE;
}

static gboolean
bind_range(Run *run, sqlite3_stmt *statement, GError **error)
{
  for (int number = 1; number <= sqlite3_bind_parameter_count(statement); number++) {
    const char *name = sqlite3_bind_parameter_name(statement, number);
    const bool is_from = name != NULL && g_ascii_strcasecmp(name, "$from") == 0;
    if (!is_from && (name == NULL || g_ascii_strcasecmp(name, "$to") != 0)) {
      g_autofree char *message = g_strdup_printf(_("Only $from and $to have values, and this has none: %s"),
                                                 name != NULL ? name : "?");
      run->culprit = find_culprit(run, message, -1);
      g_set_error_literal(error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_INVALID, message);
      return FALSE;
    }
    sqlite3_bind_int64(statement, number, is_from ? run->query->from : run->query->to);
  }
  return TRUE;
}

/* Without a result, the rows are dropped. */
static gboolean
execute(Run *run, sqlite3_stmt *statement, TachoResult *result, GError **error)
{
  const TachoQuery *query = run->query;
  GCancellable *cancellable = run->session->context.cancellable;
  if (!bind_range(run, statement, error))
    return FALSE;
  int status;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    if (result == NULL)
      continue;
    if (!tacho_result_add_row(result, statement))
      return fail_for_memory(error);
    if (query->take_rows == NULL || result->bytes < BYTES_TO_HAND_ON)
      continue;
    if (!query->take_rows(result->report, query->data, error))
      return FALSE;
    tacho_result_remove_rows(result);
  }
  /* A cancelled cursor ends early, which must not pass for the answer. */
  if (status != SQLITE_DONE || g_cancellable_is_cancelled(cancellable))
    return fail(run, TACHO_QUERY_ERROR_FAILED, error);
  return TRUE;
}

static const char *
skip_empty_statements(const char *at)
{
  TachoSqlToken token = tacho_sql_token_at(at);
  while (tacho_sql_token_take(&token, ";"))
    continue;
  return token.text;
}

/* Moves on to the next. The last one's rows go into `*result`. */
static gboolean
run_statement(Run *run, TachoResult *result, GError **error)
{
  sqlite3 *database = run->session->database;
  g_autofree char *first = NULL;
  if (!tacho_dialect_translate(database, (char *)run->statement, &first, &run->culprit, error))
    return FALSE;
  /* Should this fail, the statement fails too, and says why. */
  if (first != NULL)
    sqlite3_exec(database, first, NULL, NULL, NULL);
  if (*run->statement == ' ') {
    run->statement = skip_empty_statements(run->statement);
    return TRUE;
  }

  g_autoptr(sqlite3_stmt) written = NULL;
  const char *rest;
  if (sqlite3_prepare_v2(database, run->statement, -1, &written, &rest) != SQLITE_OK)
    return fail(run, TACHO_QUERY_ERROR_INVALID, error);
  g_autofree char *text = g_strndup(run->statement, (size_t)(rest - run->statement));
  g_autoptr(sqlite3_stmt) faster = tacho_overlaps_prepare(database, text);
  rest = skip_empty_statements(rest);
  if (*rest == '\0')
    *result = tacho_result_new(run->session->trace, written, run->query->label);
  if (written != NULL &&
      !execute(run, faster != NULL ? faster : written, *rest == '\0' ? result : NULL, error))
    return FALSE;
  run->statement = rest;
  return TRUE;
}

static TachoReport *
run_script(Run *run, GError **error)
{
  run->statement = skip_empty_statements(run->script);
  if (*run->statement == '\0') {
    g_set_error_literal(error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_INVALID, _("The query is empty"));
    return NULL;
  }
  TachoResult result = { .report = NULL };
  while (*run->statement != '\0') {
    if (!run_statement(run, &result, error)) {
      g_clear_pointer(&result.report, tacho_report_unref);
      return NULL;
    }
  }
  if (result.report == NULL)
    result = tacho_result_new(run->session->trace, NULL, NULL);
  const GPtrArray *caveats = run->session->context.caveats;
  for (guint i = caveats->len; i-- > 0;)
    tacho_report_add_remark(result.report, g_ptr_array_index(caveats, i));
  return result.report;
}

/* Web pages and word processors put spaces into SQL that look like any other, and that SQLite takes for
 * letters. */
static void
replace_odd_spaces(char *script)
{
  for (char *at = script; (at = (char *)tacho_sql_token_at(at).text), *at != '\0';) {
    const char *end = at + tacho_sql_token_at(at).length;
    const bool is_word = tacho_sql_is_word_character(*at);
    for (char *next; is_word && at < end; at = next) {
      const gunichar character = g_utf8_get_char(at);
      next = g_utf8_next_char(at);
      if (g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT)
        memset(at, ' ', (size_t)(next - at));
    }
    at = (char *)end;
  }
}

TachoReport *
tacho_sql_session_run(TachoSqlSession *session, const TachoQuery *query, GCancellable *cancellable,
                      TachoQuerySpot *spot, GError **error)
{
  g_return_val_if_fail(query->bindings != NULL && query->bindings->trace == session->trace && spot != NULL,
                       NULL);
  g_return_val_if_fail(g_utf8_validate(query->sql, -1, NULL), NULL);
  *spot = (TachoQuerySpot){ 0, 0 };
  if (strlen(query->sql) > TACHO_MAX_QUERY_BYTES) {
    g_set_error_literal(error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_INVALID,
                        _("The query is longer than 1 MiB"));
    return NULL;
  }
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
  g_autoptr(GPtrArray) caveats = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *script = g_strdup(query->sql);
  replace_odd_spaces(script);
  Run run = { .session = session, .query = query, .script = script };
  session->context =
      (TachoQueryContext){ .bindings = query->bindings, .cancellable = cancellable, .caveats = caveats };
  tacho_sandbox_limit_memory();
  TachoReport *report = ensure_database(session, error) ? run_script(&run, error) : NULL;
  if (report == NULL && run.culprit.length > 0)
    *spot = (TachoQuerySpot){ (size_t)(run.culprit.text - script), run.culprit.length };
  g_clear_error(&session->context.error);
  session->context.cancellable = NULL;
  return report;
}

typedef struct {
  TachoSqlSession *session;
  TachoQuery query;
  TachoQuerySpot spot;
} Request;

static void
run_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  TachoReport *report =
      tacho_sql_session_run(request->session, &request->query, cancellable, &request->spot, &error);
  /* Here, in case its trace was closed meanwhile: giving gigabytes back would drop frames. */
  g_free((char *)request->query.sql);
  tacho_spec_bindings_unref(request->query.bindings);
  tacho_sql_session_unref(request->session);
  if (report != NULL)
    g_task_return_pointer(task, report, (GDestroyNotify)tacho_report_unref);
  else
    g_task_return_error(task, error);
}

void
tacho_sql_session_run_async(TachoSqlSession *session, const TachoQuery *query, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail(query->label == NULL && query->take_rows == NULL);
  Request request = { .session = g_atomic_rc_box_acquire(session), .query = *query };
  request.query.sql = g_strdup(query->sql);
  tacho_spec_bindings_ref(query->bindings);
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, g_memdup2(&request, sizeof request), g_free);
  g_task_run_in_thread(task, run_in_thread);
}

TachoReport *
tacho_sql_session_run_finish(GAsyncResult *result, TachoQuerySpot *spot, GError **error)
{
  g_return_val_if_fail(g_task_is_valid(result, NULL), NULL);
  *spot = ((const Request *)g_task_get_task_data(G_TASK(result)))->spot;
  return g_task_propagate_pointer(G_TASK(result), error);
}
