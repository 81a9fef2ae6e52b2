#include "analysis/table/labels.h"

#include <glib/gi18n.h>

char *
tacho_name_dup_label(const TachoTrace *trace, TachoStringId name, const char *otherwise)
{
  return tacho_printable(name != TACHO_NO_STRING ? tacho_trace_string(trace, name) : otherwise);
}

static char *
dup_of_cpu(const char *title, uint32_t cpu)
{
  g_autofree char *owner = g_strdup_printf(_("CPU %u"), cpu);
  return g_strjoin(" · ", owner, title, NULL);
}

char *
tacho_slice_track_dup_title(const TachoTrace *trace, const TachoSliceTrack *track)
{
  switch (track->kind) {
  case TACHO_SLICES_EXPECTED_FRAMES:
    return g_strdup(_("Expected frames"));
  case TACHO_SLICES_ACTUAL_FRAMES:
    return g_strdup(_("Actual frames"));
  case TACHO_SLICES_KILLS:
    return g_strdup(_("Low-memory kills"));
  default:
    break;
  }
  const char *title = tacho_slice_origin_get_info(track->origin)->title;
  if (title != NULL)
    return track->cpu != TACHO_NO_CPU ? dup_of_cpu(_(title), track->cpu) : g_strdup(_(title));
  const TachoLane *first = track->lanes->len > 0 ? tacho_slice_track_lane(track, 0) : NULL;
  return tacho_name_dup_label(trace,
                              track->name != TACHO_NO_STRING || first == NULL || first->rows.count == 0
                                  ? track->name
                                  : first->name[0],
                              _("Slices"));
}

char *
tacho_lane_slice_dup_name(const TachoTrace *trace, TachoPlace slice)
{
  const TachoSliceTrack *track = tacho_trace_slice_track(trace, slice.id);
  g_autofree char *name =
      tacho_name_dup_label(trace, tacho_place_lane(trace, slice)->name[slice.row], _("Unnamed slice"));
  const TachoFrame *frame = tacho_place_frame(trace, slice);
  const TachoFrameVerdict verdict = frame != NULL ? tacho_frame_verdict(frame) : TACHO_VERDICT_UNKNOWN;
  if (track->kind == TACHO_SLICES_KILLS)
    return g_strdup_printf(_("Killed %s"), name);
  if (!tacho_slice_track_has_frames(track))
    return g_steal_pointer(&name);
  if (verdict == TACHO_VERDICT_DROPPED)
    /* Translators: %s is the frame's number. */
    return g_strdup_printf(_("Dropped: frame %s"), name);
  return g_strdup_printf(verdict >= TACHO_VERDICT_JANK_ELSEWHERE ? _("Jank: frame %s") : _("Frame %s"), name);
}

char *
tacho_lane_slice_dup_duration(const TachoTrace *trace, TachoPlace slice)
{
  const TachoLane *lane = tacho_place_lane(trace, slice);
  if (!tacho_lane_is_finished(lane, slice.row))
    return g_strdup(_("Unknown: its end was not recorded"));
  if (!tacho_slice_has_sure_end(trace, tacho_trace_slice_track(trace, slice.id), lane, slice.row))
    return g_strdup_printf(_("Perhaps %s: events were lost meanwhile"),
                           tacho_format_duration(lane->duration[slice.row]).text);
  return g_strdup(lane->duration[slice.row] == 0 ? _("An instant")
                                                 : tacho_format_duration(lane->duration[slice.row]).text);
}

const TachoFrame *
tacho_place_frame(const TachoTrace *trace, TachoPlace slice)
{
  return tacho_trace_slice_track(trace, slice.id)->kind == TACHO_SLICES_ACTUAL_FRAMES
             ? &g_array_index(trace->frames, TachoFrame, tacho_place_lane(trace, slice)->frame[slice.row])
             : NULL;
}

TachoFrameVerdict
tacho_frame_verdict(const TachoFrame *frame)
{
  const uint32_t own = frame->is_of_display ? TACHO_JANK_OF_SURFACE_FLINGER : TACHO_JANK_OF_APP;
  if (frame->presentation == TACHO_PRESENT_DROPPED || frame->jank & TACHO_JANK_DROPPED)
    return TACHO_VERDICT_DROPPED;
  const uint32_t seen = frame->jank & ~(uint32_t)(TACHO_JANK_NONE | TACHO_JANK_UNSEEN);
  if (seen == 0)
    return frame->jank != 0 ? TACHO_VERDICT_SMOOTH : TACHO_VERDICT_UNKNOWN;
  if ((seen & ~(uint32_t)(TACHO_JANK_BUFFER_STUFFING | TACHO_JANK_DISPLAY_STUFFING)) == 0)
    return TACHO_VERDICT_DELAYED;
  return frame->jank & own ? TACHO_VERDICT_JANK_HERE : TACHO_VERDICT_JANK_ELSEWHERE;
}

const char *
tacho_frame_describe_presentation(const TachoFrame *frame)
{
  static const char *const words[] = { NC_("frame", "Unknown"), NC_("frame", "On time"), NC_("frame", "Late"),
                                       NC_("frame", "Early"), NC_("frame", "Dropped") };
  return g_dpgettext2(
      NULL, "frame",
      words[frame->presentation != TACHO_PRESENT_NOT_TOLD ? frame->presentation : TACHO_PRESENT_UNKNOWN]);
}

static char *
dup_causes(const TachoFrame *frame, bool translates)
{
  /* By Android's bits, from the lowest. */
  static const char *const causes[] = {
    N_("No jank"),
    N_("SurfaceFlinger was scheduled early or late"),
    N_("The display’s timing was mispredicted"),
    N_("The display driver was late"),
    N_("SurfaceFlinger took too long on the CPU"),
    N_("SurfaceFlinger took too long on the GPU"),
    N_("The app missed its deadline"),
    N_("The app queued frames faster than they were shown"),
    N_("Android does not know the cause"),
    N_("SurfaceFlinger was still behind from the frame before"),
    N_("A newer frame took its place"),
    N_("Nothing was animating"),
    N_("The app shifted its frame’s time to catch up"),
    N_("The display was not on"),
    N_("The display was changing its mode"),
    N_("The display was changing its power mode"),
  };
  GString *text = g_string_new(NULL);
  for (unsigned bit = 0; bit < 32; bit++) {
    if (!(frame->jank >> bit & 1))
      continue;
    g_string_append(text, text->len > 0 ? "; " : "");
    if (bit < G_N_ELEMENTS(causes))
      g_string_append(text, translates ? _(causes[bit]) : causes[bit]);
    else
      g_string_append_printf(text, translates ? _("Android’s cause %u") : "Android’s cause %u", 1U << bit);
  }
  if (text->len == 0)
    g_string_append(text, translates ? _("Unknown") : "Unknown");
  return g_string_free(text, FALSE);
}

char *
tacho_frame_dup_causes(const TachoFrame *frame)
{
  return dup_causes(frame, true);
}

char *
tacho_frame_dup_plain_causes(const TachoFrame *frame)
{
  return dup_causes(frame, false);
}

char *
tacho_counter_dup_title(const TachoTrace *trace, const TachoCounter *counter)
{
  static const char rail_start[] = "power.", rail_end[] = "_mw";
  g_autofree char *name = tacho_name_dup_label(trace, counter->name, _("Counter"));
  if (counter->unit == TACHO_UNIT_MILLIWATTS && g_str_has_suffix(name, rail_end))
    return g_strndup(name + strlen(rail_start), strlen(name) - strlen(rail_start) - strlen(rail_end));
  if (counter->cpu != TACHO_NO_CPU)
    return dup_of_cpu(name, counter->cpu);
  if (counter->origin != NULL && counter->serial > 0)
    return g_strdup_printf("%s %u", name, counter->serial);
  return g_steal_pointer(&name);
}

TachoText
tacho_format_value(double value, TachoUnit unit)
{
  static const double largest_whole = 9e18;
  const bool is_size = value >= 0 && value < largest_whole;
  TachoText text = tacho_format_number(value);
  if (unit == TACHO_UNIT_BYTES && is_size) {
    g_autofree char *size = g_format_size_full((guint64)value, G_FORMAT_SIZE_IEC_UNITS);
    g_strlcpy(text.text, size, sizeof text.text);
  } else if (unit == TACHO_UNIT_MILLIWATTS) {
    g_snprintf(text.text, sizeof text.text, _("%s mW"), tacho_format_number(value).text);
  } else if (unit == TACHO_UNIT_CELSIUS || unit == TACHO_UNIT_MILLICELSIUS) {
    g_snprintf(text.text, sizeof text.text, _("%s °C"),
               tacho_format_number(unit == TACHO_UNIT_CELSIUS ? value : value / 1000).text);
  } else if (unit == TACHO_UNIT_PER_SECOND) {
    /* Translators: so many per second. */
    g_snprintf(text.text, sizeof text.text, _("%s/s"), tacho_format_number(value).text);
  }
  if ((unit == TACHO_UNIT_HZ || unit == TACHO_UNIT_KHZ) && is_size)
    return tacho_format_frequency((uint64_t)llround(unit == TACHO_UNIT_HZ ? value / 1000 : value));
  if (unit == TACHO_UNIT_NS && is_size)
    return tacho_format_duration((int64_t)value);
  return unit == TACHO_UNIT_PERCENT ? tacho_format_percent(value) : text;
}

TachoUnitLabel
tacho_unit_get_label(TachoUnit unit)
{
  static const TachoUnitLabel labels[TACHO_UNIT_COUNT] = {
    [TACHO_UNIT_NONE] = { NULL, NULL, 1 },
    [TACHO_UNIT_BYTES] = { "bytes", NC_("unit", "MiB"), 1 << 20 },
    [TACHO_UNIT_NS] = { "ns", NC_("unit", "ms"), 1e6 },
    [TACHO_UNIT_PERCENT] = { "percent", NC_("unit", "%"), 1 },
    [TACHO_UNIT_MILLIWATTS] = { "mW", NC_("unit", "mW"), 1 },
    [TACHO_UNIT_HZ] = { "Hz", NC_("unit", "MHz"), 1e6 },
    [TACHO_UNIT_KHZ] = { "kHz", NC_("unit", "MHz"), 1e3 },
    [TACHO_UNIT_CELSIUS] = { "celsius", NC_("unit", "°C"), 1 },
    [TACHO_UNIT_MILLICELSIUS] = { "millicelsius", NC_("unit", "°C"), 1e3 },
    [TACHO_UNIT_PER_SECOND] = { "per_second", NC_("unit", "per second"), 1 },
  };
  TachoUnitLabel label = labels[unit];
  label.symbol = label.symbol != NULL ? g_dpgettext2(NULL, "unit", label.symbol) : NULL;
  return label;
}
