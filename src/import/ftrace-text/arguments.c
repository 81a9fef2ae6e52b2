#include "import/ftrace-text/arguments.h"

#include "base/text-scan.h"

static bool
read_number(TachoByteSpan word, TachoArgumentKind kind, uint64_t *number)
{
  static const char *const rss_members[] = { "MM_FILEPAGES", "MM_ANONPAGES", "MM_SWAPENTS", "MM_SHMEMPAGES" };
  const bool is_negative = tacho_text_take(&word, "-");
  const unsigned base = tacho_text_take(&word, "0x") || kind == TACHO_ARGUMENT_FLAGS ? 16 : 10;
  if (tacho_text_take_digits(&word, base, number)) {
    *number = is_negative ? -*number : *number;
    return tacho_span_is_empty(word) || tacho_span_equals(word, "B");
  }
  for (*number = 0; *number < G_N_ELEMENTS(rss_members); (*number)++)
    if (tacho_span_equals(word, rss_members[*number]))
      return true;
  return false;
}

/* "S", "R+", "D|K", or the kernel's number. */
static bool
read_state(TachoEventSink *sink, TachoByteSpan word, uint64_t *state)
{
  uint64_t number;
  if (read_number(word, TACHO_ARGUMENT_NUMBER, &number))
    *state = tacho_event_sink_read_state(sink, number);
  else
    *state = tacho_task_state_from_letters((const char *)word.at, tacho_span_size(word));
  return !tacho_span_is_empty(word);
}

/* A thread can put the next key in its own name, so within a name's length the last one counts. */
static TachoByteSpan
take_text(TachoByteSpan *text, const char *next_key)
{
  TachoByteSpan value = { text->at, tacho_text_find(*text, next_key) };
  const TachoByteSpan reach = { text->at, text->at + MIN(tacho_span_size(*text),
                                                         TACHO_LONGEST_COMM + strlen(next_key)) };
  for (const uint8_t *later;
       value.end != NULL && value.end < reach.end &&
       (later = tacho_text_find((TachoByteSpan){ value.end + 1, reach.end }, next_key)) != NULL;)
    value.end = later;
  text->at = value.end = value.end != NULL ? value.end : text->end;
  return value;
}

static size_t
find_argument(const TachoEventType *type, TachoByteSpan key)
{
  for (size_t number = 1; number < TACHO_EVENT_FIELDS; number++) {
    const TachoArgument *argument = &type->arguments[number];
    if (argument->name != NULL &&
        (tacho_span_equals(key, argument->name) ||
         (argument->other_name != NULL && tacho_span_equals(key, argument->other_name))))
      return number;
  }
  return 0;
}

/* "KEY=VALUE KEY=VALUE" */
static bool
read_pairs(TachoEventSink *sink, const TachoEventType *type, TachoByteSpan text, TachoKernelEvent *event)
{
  bool is_read[TACHO_EVENT_FIELDS] = { false };
  while (!tacho_span_is_empty(text)) {
    TachoByteSpan value = tacho_text_take_word(&text);
    const size_t number = find_argument(type, tacho_text_take_until(&value, '='));
    if (number == 0)
      continue;
    const TachoArgument *argument = &type->arguments[number];
    if (argument->kind == TACHO_ARGUMENT_TEXT) {
      text.at = value.at;
      value = take_text(&text, argument->printed_before);
    }
    event->text[number] = value;
    if (argument->kind == TACHO_ARGUMENT_STATE)
      is_read[number] = read_state(sink, value, &event->number[number]);
    else
      is_read[number] =
          argument->kind >= TACHO_ARGUMENT_TEXT || read_number(value, argument->kind, &event->number[number]);
  }
  for (size_t number = 1; number < TACHO_EVENT_FIELDS; number++)
    if (type->arguments[number].name != NULL && !type->arguments[number].is_optional && !is_read[number])
      return false;
  return true;
}

/* "NAME:TID [PRIORITY]", into three arguments from `first` on. */
static bool
take_short_task(TachoByteSpan *text, size_t first, TachoKernelEvent *event)
{
  for (TachoByteSpan rest = *text; !tacho_span_is_empty(rest);) {
    event->text[first] = (TachoByteSpan){ text->at, tacho_text_take_until(&rest, ':').end };
    TachoByteSpan ids = rest;
    if (tacho_text_take_digits(&ids, 10, &event->number[first + 1]) && tacho_text_take(&ids, " [") &&
        tacho_text_find(ids, "]") != NULL &&
        read_number(tacho_text_take_until(&ids, ']'), TACHO_ARGUMENT_NUMBER, &event->number[first + 2])) {
      *text = ids;
      return true;
    }
  }
  return false;
}

/* trace-cmd names the bits 0x40 and 0x80 as Linux 3.1 did, whatever the kernel. */
static bool
read_short_state(TachoEventSink *sink, TachoByteSpan word, uint64_t *state)
{
  uint64_t number = 0;
  if (tacho_span_equals(word, "x"))
    number = 0x40;
  else if (tacho_span_equals(word, "W"))
    number = 0x80;
  else if (tacho_span_equals(word, "D|W"))
    number = 0x82;
  sink->has_current_states |= tacho_span_equals(word, "X") || tacho_span_equals(word, "Z");
  *state = number != 0 ? tacho_event_sink_read_state(sink, number) : 0;
  return number != 0 || read_state(sink, word, state);
}

/* "NAME:TID [PRIORITY] STATE ==> NAME:TID [PRIORITY]" */
static bool
read_short_switch(TachoEventSink *sink, TachoByteSpan text, TachoKernelEvent *event)
{
  return take_short_task(&text, 1, event) &&
         read_short_state(sink, tacho_text_take_word(&text), &event->number[TACHO_SWITCH_PREV_STATE]) &&
         tacho_text_take(&text, " ==> ") && take_short_task(&text, 5, event);
}

/* "NAME:TID [PRIORITY] CPU:001" */
static bool
read_short_wakeup(TachoByteSpan text, TachoKernelEvent *event)
{
  if (!take_short_task(&text, 1, event))
    return false;
  uint64_t cpu;
  text.at = tacho_text_find(text, "CPU:");
  if (text.at != NULL && tacho_text_take(&text, "CPU:") && tacho_text_take_digits(&text, 10, &cpu))
    event->number[TACHO_WAKEUP_TARGET_CPU] = cpu;
  return true;
}

/* "STEP[VALUE] begin" */
static bool
read_suspend_step(TachoByteSpan text, TachoKernelEvent *event)
{
  event->text[TACHO_SUSPEND_RESUME_ACTION] = tacho_text_take_until(&text, '[');
  tacho_text_take_until(&text, ' ');
  event->number[TACHO_SUSPEND_RESUME_START] = tacho_span_equals(text, "begin");
  return event->number[TACHO_SUSPEND_RESUME_START] || tacho_span_equals(text, "end");
}

/* "cpu 1 offline error=0" */
static bool
read_hotplug(TachoByteSpan text, TachoKernelEvent *event)
{
  if (!tacho_text_take(&text, "cpu ") ||
      !tacho_text_take_digits(&text, 10, &event->number[TACHO_HOTPLUG_CPU]))
    return false;
  const TachoByteSpan status = tacho_text_take_word(&text);
  event->number[TACHO_HOTPLUG_STATUS] = tacho_span_equals(status, "online");
  return (event->number[TACHO_HOTPLUG_STATUS] || tacho_span_equals(status, "offline")) &&
         tacho_text_take(&text, " error=") &&
         read_number(text, TACHO_ARGUMENT_NUMBER, &event->number[TACHO_HOTPLUG_ERROR]);
}

/* "cpu: 0001 target:   0 step:  42 (function)" */
static bool
read_hotplug_step(const TachoEventType *type, TachoByteSpan text, TachoKernelEvent *event)
{
  size_t read = 0;
  while (!tacho_span_is_empty(text)) {
    TachoByteSpan key = tacho_text_take_word(&text);
    const size_t number = find_argument(type, tacho_text_take_until(&key, ':'));
    read += number != 0 &&
            read_number(tacho_text_take_word(&text), TACHO_ARGUMENT_NUMBER, &event->number[number]);
  }
  return read == 3;
}

/* trace-cmd puts the function that wrote it first: "tracing_mark_write: B|…", or raw "ip=… buf=B|…". */
static TachoByteSpan
marker_of(const TachoEventType *type, TachoByteSpan text)
{
  TachoByteSpan rest = text;
  TachoByteSpan writer = tacho_text_take_word(&rest);
  if (strcmp(type->name, "print") != 0 || tacho_span_is_empty(writer) || tacho_text_find(writer, "|") != NULL)
    return text;
  if (writer.end[-1] == ':' && tacho_text_take(&rest, " "))
    return rest;
  if (!tacho_text_take(&writer, "ip="))
    return text;
  /* Version 3.3 has "ip=NAME (ADDRESS)", even when it knows no name. */
  if (tacho_text_take(&rest, " ("))
    tacho_text_take_word(&rest);
  return tacho_text_take(&rest, " buf=") ? rest : text;
}

bool
tacho_text_arguments_read(TachoEventSink *sink, const TachoEventType *type, TachoByteSpan text,
                          TachoKernelEvent *event)
{
  if (type->id == TACHO_EVENT_PRINT) {
    event->text[TACHO_PRINT_TEXT] = marker_of(type, text);
    return true;
  }
  if (read_pairs(sink, type, text, event))
    return true;
  switch (type->id) {
  case TACHO_EVENT_SCHED_SWITCH:
    return read_short_switch(sink, text, event);
  case TACHO_EVENT_SCHED_WAKEUP:
  case TACHO_EVENT_SCHED_WAKEUP_NEW:
  case TACHO_EVENT_SCHED_WAKING:
    return read_short_wakeup(text, event);
  case TACHO_EVENT_SUSPEND_RESUME:
    return read_suspend_step(text, event);
  case TACHO_EVENT_SCHED_CPU_HOTPLUG:
    return read_hotplug(text, event);
  case TACHO_EVENT_CPUHP_ENTER:
  case TACHO_EVENT_CPUHP_MULTI_ENTER:
  case TACHO_EVENT_CPUHP_EXIT:
    return read_hotplug_step(type, text, event);
  default:
    return false;
  }
}
