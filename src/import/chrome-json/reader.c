#include "import/chrome-json/reader.h"

#include "base/pipeline.h"
#include "base/text-scan.h"
#include "import/chrome-json/events.h"
#include "import/chrome-json/splitter.h"
#include "import/input/damage.h"
#include "import/input/head.h"

#include <glib/gi18n.h>

enum {
  PIECE_SIZE = 1024 * 1024,
  PIECE_COUNT = 4,
};

/* A piece's events are parsed at one go, while earlier pieces are taken. Where they begin is a guess,
 * until the splitter has come that far. It also reads whatever the list leaves: the two ends, and damage. */
typedef struct {
  uint8_t *bytes;
  size_t size;
  TachoJsonParser *parser;
  const uint8_t *list_text;
  const TachoJsonToken *list;
  size_t list_length;
} Piece;

typedef struct {
  TachoImportContext *context;
  GThread *importing_thread; /* which alone may report progress */
  TachoBuilder *builder;
  TachoJsonEvents *events;
  uint64_t event_count;

  TachoJsonSplitter splitter;
  TachoJsonParser *parser; /* of the splitter's events */
  uint8_t *held;           /* for the splitter */
  size_t held_size;
  size_t left_over; /* how much of that it has seen */
} Reader;

/* An empty object at the end spares writers the trouble with the last comma. */
static bool
take_object(Reader *reader, const TachoJsonToken *object)
{
  if (object->size == 1)
    return true;
  const bool is_event = tacho_json_events_add(reader->events, object);
  reader->event_count += is_event;
  return is_event;
}

static bool
take_event(TachoByteSpan text, void *data)
{
  Reader *reader = data;
  const TachoJsonToken *object = tacho_json_parser_parse(reader->parser, text.at, tacho_span_size(text));
  return object != NULL && take_object(reader, object);
}

static void
split_held(Reader *reader)
{
  const TachoByteSpan rest = tacho_json_splitter_run(
      &reader->splitter, (TachoByteSpan){ reader->held, reader->held + reader->held_size });
  reader->held_size = reader->left_over = tacho_span_size(rest);
  memmove(reader->held, rest.at, reader->held_size);
}

static void
split(Reader *reader, TachoByteSpan bytes)
{
  while (!tacho_span_is_empty(bytes)) {
    const size_t size = MIN(tacho_span_size(bytes), TACHO_MAX_JSON_EVENT_SIZE - reader->held_size);
    memcpy(reader->held + reader->held_size, bytes.at, size);
    reader->held_size += size;
    bytes.at += size;
    /* A huge event is not gone through again for each piece. */
    if (reader->left_over < PIECE_SIZE ||
        reader->held_size >= MIN(2 * reader->left_over, TACHO_MAX_JSON_EVENT_SIZE))
      split_held(reader);
  }
}

/* Returns where the splitter goes on. An object is taken only if another follows, which tells where it ends.
 */
static const uint8_t *
take_list(Reader *reader, const Piece *piece)
{
  split(reader, (TachoByteSpan){ piece->bytes, piece->list_text + 1 });
  if (reader->held_size != 1 || reader->splitter.place != TACHO_JSON_AMONG_EVENTS)
    return piece->list_text + 1;
  reader->held_size = reader->left_over = 0;
  const TachoJsonToken *object = piece->list;
  for (size_t i = 1; i < piece->list_length && object[object->size].type == TACHO_JSON_OBJECT &&
                     take_object(reader, object);
       i++)
    object += object->size;
  return piece->list_text + tacho_json_parser_get_offset(piece->parser, object);
}

static void
take_piece(Reader *reader, const Piece *piece)
{
  const uint8_t *rest = piece->list_length > 0 ? take_list(reader, piece) : piece->bytes;
  split(reader, (TachoByteSpan){ rest, piece->bytes + piece->size });
}

static void
read_piece(TachoByteSource *source, Piece *piece)
{
  piece->size = tacho_byte_source_read(source, piece->bytes, PIECE_SIZE);
  const TachoByteSpan text =
      tacho_json_guess_events((TachoByteSpan){ piece->bytes, piece->bytes + piece->size });
  piece->list_text = text.at;
  piece->list =
      tacho_json_parser_parse_list(piece->parser, text.at, tacho_span_size(text), &piece->list_length);
}

typedef enum {
  STAGE_READ,
  STAGE_TAKE,
  STAGE_COUNT,
} Stage;

typedef struct {
  Reader *reader;
  Piece pieces[PIECE_COUNT];
  GError *errors[STAGE_COUNT];
} Pipeline;

static TachoStageOutcome
run_stage(uint32_t stage, uint32_t slot, void *data)
{
  Pipeline *pipeline = data;
  Reader *reader = pipeline->reader;
  Piece *piece = &pipeline->pieces[slot];
  GError **error = &pipeline->errors[stage];
  if (stage == STAGE_READ) {
    read_piece(reader->context->source, piece);
    if (g_thread_self() == reader->importing_thread
            ? !tacho_import_context_go_on(reader->context, error)
            : g_cancellable_set_error_if_cancelled(reader->context->cancellable, error))
      return TACHO_STAGE_GIVE_UP;
    return piece->size < PIECE_SIZE ? TACHO_STAGE_LAST_BATCH : TACHO_STAGE_GO_ON;
  }
  take_piece(reader, piece);
  if (piece->size < PIECE_SIZE)
    split_held(reader);
  tacho_builder_check_memory(reader->builder, piece->size);
  return tacho_builder_go_on(reader->builder, error) ? TACHO_STAGE_GO_ON : TACHO_STAGE_GIVE_UP;
}

static bool
read_pieces(Reader *reader, GError **error)
{
  Pipeline pipeline = { .reader = reader };
  for (size_t i = 0; i < PIECE_COUNT; i++)
    pipeline.pieces[i] = (Piece){ .bytes = g_malloc(PIECE_SIZE), .parser = tacho_json_parser_new() };
  reader->parser = tacho_json_parser_new();
  reader->held = g_malloc(TACHO_MAX_JSON_EVENT_SIZE);

  tacho_pipeline_run(STAGE_COUNT, PIECE_COUNT, run_stage, &pipeline);

  g_clear_pointer(&reader->held, g_free);
  g_clear_pointer(&reader->parser, tacho_json_parser_free);
  for (size_t i = 0; i < PIECE_COUNT; i++) {
    g_free(pipeline.pieces[i].bytes);
    tacho_json_parser_free(pipeline.pieces[i].parser);
  }
  for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
    if (pipeline.errors[stage] != NULL) {
      g_propagate_error(error, g_steal_pointer(&pipeline.errors[stage]));
      g_clear_error(&pipeline.errors[STAGE_TAKE]);
      return false;
    }
  }
  return true;
}

static const char *
explain_emptiness(const TachoJsonSplitter *splitter)
{
  if (splitter->has_system_trace)
    return _("This JSON trace holds only a system trace within it, which Tacho does not read");
  return splitter->has_event_list ? _("This JSON trace holds no events")
                                  : _("This is a JSON file, not a trace");
}

static TachoTrace *
read_file(TachoImportContext *context, GError **error)
{
  g_autoptr(TachoBuilder) builder = tacho_builder_new(true);
  g_autoptr(TachoJsonEvents) events = tacho_json_events_new(builder);
  Reader reader = { .context = context,
                    .importing_thread = g_thread_self(),
                    .builder = builder,
                    .events = events,
                    .splitter = { .take_event = take_event, .data = &reader } };
  const TachoJsonSplitter *splitter = &reader.splitter;
  if (!read_pieces(&reader, error))
    return NULL;
  if (reader.event_count == 0)
    return tacho_import_context_refuse(context, explain_emptiness(splitter), error);

  TachoTrace *trace = tacho_builder_get_trace(builder);
  const GError *fault = tacho_byte_source_get_fault(context->source);
  /* The format lets a bare list stay open, but not an object. */
  if (fault == NULL && splitter->place != TACHO_JSON_IN_DAMAGE &&
      (reader.left_over > 0 || splitter->depth > 0))
    tacho_trace_add_problem(trace, "cut_off", true,
                            _("The file is cut off; everything before that is shown"));
  tacho_damage_report(&(TachoDamage){ .fault = fault,
                                      .places = splitter->damaged_places,
                                      .skipped_bytes = splitter->skipped_bytes },
                      trace);
  if (splitter->has_system_trace)
    tacho_builder_count(builder, TACHO_TALLY_UNREAD_EMBEDDED_TEXT);
  return tacho_json_events_finish(events, context->cancellable, error);
}

/* The kernel's log begins with a bracket too, but has a time in it. */
static bool
is_json(TachoByteSpan head)
{
  TachoByteSpan start = tacho_head_from_first_word(head);
  if (!tacho_head_is_text(head) || !tacho_text_take(&start, "["))
    return tacho_head_is_text(head) && tacho_head_has_at(start, 0, "{");
  uint64_t digits;
  start = tacho_head_from_first_word(start);
  return !(tacho_text_take_digits(&start, 10, &digits) && tacho_text_take(&start, ".") &&
           tacho_text_take_digits(&start, 10, &digits) && tacho_text_take(&start, "] "));
}

/* Much may come before the events, such as a description of every GPU. */
static TachoLikelihood
sniff(TachoByteSpan head)
{
  if (!is_json(head))
    return TACHO_NO_TRACE;
  return tacho_head_find(head, "\"traceEvents\"") != NULL || tacho_head_find(head, "\"ph\"") != NULL
             ? TACHO_A_TRACE
             : TACHO_PERHAPS_A_TRACE;
}

const TachoFormat tacho_chrome_json_format = { .sniff = sniff, .read = read_file };
