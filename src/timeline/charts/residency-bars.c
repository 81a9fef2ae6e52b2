#include "timeline/charts/residency-bars.h"

#include <glib/gi18n.h>

enum {
  MARGIN = 8,
  GAP = 4,
  LABEL_PADDING = 3,
  OUTLINE = 2,
  TALLEST_LINES = 3,
  STATES_PERCENT = 36, /* of the width */
};

typedef enum {
  ACTIVE,
  IDLE,
  OFFLINE,
  UNKNOWN,
  KIND_COUNT,
} Kind;

typedef struct {
  uint32_t row; /* TACHO_NO_ROW for all the active time */
  uint32_t bar;
  Kind kind;
  double level; /* the frequency or the idle state; NAN when unknown */
  double from;  /* these two are percentages of its bar */
  double to;
} Part;

struct TachoResidencyBars {
  TachoReport *report;
  GPtrArray *titles; /* by bar */
  GArray *parts;
  TachoValueRange levels[IDLE + 1];
};

static const char *const kinds[] = { "active", "idle", "offline", "unknown" };

static char *
dup_title(const TachoReport *report, uint32_t row)
{
  g_autofree char *cpus = tacho_report_dup_text(report, row, 0);
  const bool is_one = strpbrk(cpus, ",-") == NULL;
  return g_strdup_printf(ngettext("CPU %s", "CPUs %s", is_one ? 1 : 2), cpus);
}

static bool
is_frequency(const Part *part)
{
  return part->kind == ACTIVE && part->row != TACHO_NO_ROW;
}

/* Gives the frequencies bars of their own, and puts their sum in their place. */
static void
split_bars(TachoResidencyBars *bars)
{
  g_autofree double *active = g_new0(double, bars->titles->len);
  for (guint i = 0; i < bars->parts->len; i++) {
    const Part *part = &g_array_index(bars->parts, Part, i);
    active[part->bar] += is_frequency(part) ? part->to - part->from : 0;
  }
  for (guint i = 0; i < bars->parts->len; i++) {
    Part *part = &g_array_index(bars->parts, Part, i);
    if (is_frequency(part)) {
      part->from *= 100 / active[part->bar];
      part->to *= 100 / active[part->bar];
    }
  }
  for (uint32_t bar = 0; bar < bars->titles->len; bar++)
    g_array_append_vals(bars->parts, (const Part[]){ { TACHO_NO_ROW, bar, ACTIVE, NAN, 0, active[bar] } }, 1);
}

TachoResidencyBars *
tacho_residency_bars_new(TachoReport *report)
{
  TachoResidencyBars *bars = g_new(TachoResidencyBars, 1);
  *bars = (TachoResidencyBars){ .report = tacho_report_ref(report),
                                .titles = g_ptr_array_new_with_free_func(g_free),
                                .parts = g_array_new(FALSE, FALSE, sizeof(Part)),
                                .levels = { { NAN, NAN }, { NAN, NAN } } };
  const uint32_t state = tacho_report_column(report, "state"),
                 share = tacho_report_column(report, "percent_of_range"),
                 levels[] = { tacho_report_column(report, "khz"), tacho_report_column(report, "idle_state") };
  double filled = 0;
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
    const TachoCell *cells = tacho_report_cells(report, row);
    if (row == 0 ||
        !tacho_place_equal(tacho_report_place(report, row), tacho_report_place(report, row - 1))) {
      g_ptr_array_add(bars->titles, dup_title(report, row));
      filled = 0;
    }
    Kind kind = 0;
    while (kind < KIND_COUNT && strcmp(kinds[kind], cells[state].text) != 0)
      kind++;
    /* Time at the cap is a part of the active time, so it has no part of its own. */
    if (kind == KIND_COUNT || !(tacho_cell_number(&cells[share]) > 0))
      continue;
    const Part part = { row,    bars->titles->len - 1,
                        kind,   kind <= IDLE ? tacho_cell_number(&cells[levels[kind]]) : NAN,
                        filled, filled + tacho_cell_number(&cells[share]) };
    g_array_append_val(bars->parts, part);
    filled = part.to;
    if (kind <= IDLE)
      bars->levels[kind] = (TachoValueRange){ fmin(bars->levels[kind].lowest, part.level),
                                              fmax(bars->levels[kind].highest, part.level) };
  }
  split_bars(bars);
  return bars;
}

void
tacho_residency_bars_free(TachoResidencyBars *bars)
{
  tacho_report_unref(bars->report);
  g_ptr_array_unref(bars->titles);
  g_array_unref(bars->parts);
  g_free(bars);
}

typedef struct {
  TachoBox states; /* these two are the first bars */
  TachoBox frequencies;
  int pitch;
} Layout;

int
tacho_residency_bars_get_height(const TachoResidencyBars *bars, const TachoTextCache *text_cache)
{
  return ((int)bars->titles->len + 1) * (tacho_text_cache_line_height(text_cache) + GAP) + 2 * GAP;
}

static Layout
lay_out(const TachoResidencyBars *bars, TachoTextCache *text_cache, TachoBox whole)
{
  const int line = tacho_text_cache_line_height(text_cache), top = line + 2 * GAP;
  int titles = 0;
  for (guint i = 0; i < bars->titles->len; i++)
    titles = MAX(titles, tacho_text_cache_measure(text_cache, g_ptr_array_index(bars->titles, i), false));
  const int left = MIN(titles, whole.width / 3) + 2 * MARGIN, width = MAX(whole.width - left - MARGIN, 1);
  const int pitch =
      MAX(MIN((whole.height - top) / MAX((int)bars->titles->len, 1), TALLEST_LINES * line), GAP + 1);
  const int states = width * STATES_PERCENT / 100;
  return (
      Layout){ .states = { left, top, states, pitch - GAP },
               .frequencies = { left + states + MARGIN, top, MAX(width - states - MARGIN, 1), pitch - GAP },
               .pitch = pitch };
}

static TachoBox
box_of(const Layout *layout, const Part *part)
{
  const TachoBox first = is_frequency(part) ? layout->frequencies : layout->states;
  const int left = (int)lround(fmin(part->from, 100) * first.width / 100),
            right = (int)lround(fmin(part->to, 100) * first.width / 100);
  return (TachoBox){ first.x + left, first.y + (int)part->bar * layout->pitch, right - left, first.height };
}

/* `rank` is from 0 for the lowest level to 1 for the highest. */
static TachoColor
color_at(const TachoTheme *theme, Kind kind, double rank)
{
  static const TachoColor slow[] = { 0xb3d4f7, 0x1f5aa3 }, fast[] = { 0x123f7d, 0xb3d4f7 };
  if (kind == ACTIVE)
    return tacho_color_mix(slow[theme->dark], fast[theme->dark], rank);
  if (kind == IDLE)
    return tacho_color_mix(theme->background, theme->text, 0.24 - 0.14 * rank);
  return kind == OFFLINE ? tacho_color_mix(theme->background, theme->text, 0.55)
                         : tacho_color_mix(theme->background, theme->warning, 0.3);
}

static TachoColor
color_of(const TachoResidencyBars *bars, const TachoTheme *theme, const Part *part)
{
  const TachoValueRange range = bars->levels[MIN(part->kind, IDLE)];
  const double rank = (part->level - range.lowest) / (range.highest - range.lowest);
  if (part->kind == ACTIVE && !is_frequency(part))
    return tacho_theme_doing_color(theme, TACHO_DOING_RUNNING);
  return color_at(theme, part->kind, isnan(rank) ? 0.5 : rank);
}

static char *
dup_name(const TachoReport *report, uint32_t row)
{
  const uint32_t khz = tacho_report_column(report, "khz"), idle = tacho_report_column(report, "idle_state");
  if (row == TACHO_NO_ROW)
    return g_strdup(C_("table cell", "active"));
  const TachoCell *cells = tacho_report_cells(report, row);
  if (strcmp(cells[tacho_report_column(report, "state")].text, kinds[ACTIVE]) == 0)
    return cells[khz].type != TACHO_CELL_UNKNOWN ? tacho_report_dup_text(report, row, khz)
                                                 : g_strdup(_("Unknown"));
  g_autofree char *state = tacho_report_dup_text(report, row, tacho_report_column(report, "state"));
  g_autofree char *level =
      cells[idle].type != TACHO_CELL_UNKNOWN ? tacho_report_dup_text(report, row, idle) : NULL;
  return g_strjoin(" ", state, level, NULL);
}

static void
paint_part(const TachoResidencyBars *bars, const TachoTheme *theme, const Part *part, TachoBox box,
           TachoCanvas *canvas)
{
  const TachoColor color = color_of(bars, theme, part), ink = tacho_color_for_text_on(color);
  tacho_canvas_fill_box(canvas, (TachoBox){ box.x, box.y, box.width - (box.width > GAP), box.height }, color);
  const TachoBox room = { box.x + LABEL_PADDING, box.y, box.width - 2 * LABEL_PADDING, box.height };
  if (room.width < tacho_text_cache_line_height(canvas->text_cache))
    return;
  g_autofree char *name = dup_name(bars->report, part->row);
  const TachoText share = tacho_format_whole_percent(part->to - part->from);
  g_autofree char *both = g_strjoin(" · ", name, share.text, NULL);
  if (tacho_canvas_text(canvas, room, both, ink, TACHO_TEXT_CENTER | TACHO_TEXT_WHOLE) == 0)
    tacho_canvas_text(canvas, room, name, ink, TACHO_TEXT_CENTER | TACHO_TEXT_WHOLE);
}

static void
paint_headings(const TachoResidencyBars *bars, const TachoTheme *theme, const Layout *layout,
               TachoCanvas *canvas)
{
  const TachoValueRange khz = bars->levels[ACTIVE];
  const int line = tacho_text_cache_line_height(canvas->text_cache);
  /* Translators: these are the lowest and the highest frequency. */
  g_autofree char *active =
      khz.lowest < khz.highest
          ? g_strdup_printf(_("While active: %s to %s"), tacho_format_frequency((uint64_t)khz.lowest).text,
                            tacho_format_frequency((uint64_t)khz.highest).text)
          : g_strdup(_("While active"));
  tacho_canvas_text(canvas, (TachoBox){ layout->states.x, GAP, layout->states.width, line }, _("State"),
                    theme->dim_text, TACHO_TEXT_START);
  tacho_canvas_text(canvas, (TachoBox){ layout->frequencies.x, GAP, layout->frequencies.width, line }, active,
                    theme->dim_text, TACHO_TEXT_START);
}

void
tacho_residency_bars_paint(const TachoResidencyBars *bars, const TachoTheme *theme, uint32_t selected,
                           TachoCanvas *canvas)
{
  const TachoBox whole = canvas->area;
  const Layout layout = lay_out(bars, canvas->text_cache, whole);
  tacho_canvas_fill(canvas, 0, 0, canvas->width, canvas->height, theme->background);
  paint_headings(bars, theme, &layout, canvas);
  for (guint i = 0; i < bars->titles->len; i++) {
    const TachoBox box = { MARGIN, layout.states.y + (int)i * layout.pitch, layout.states.x - MARGIN - GAP,
                           layout.states.height };
    tacho_canvas_text(canvas, box, g_ptr_array_index(bars->titles, i), theme->text, TACHO_TEXT_START);
  }
  const Part *outlined = NULL;
  for (guint i = 0; i < bars->parts->len; i++) {
    const Part *part = &g_array_index(bars->parts, Part, i);
    outlined = part->row == selected && selected != TACHO_NO_ROW ? part : outlined;
    paint_part(bars, theme, part, box_of(&layout, part), canvas);
  }
  if (outlined == NULL)
    return;
  const TachoBox box = box_of(&layout, outlined);
  tacho_canvas_fill_box(canvas,
                        (TachoBox){ box.x - OUTLINE, box.y - OUTLINE,
                                    box.width + 2 * OUTLINE - (box.width > GAP), box.height + 2 * OUTLINE },
                        theme->text);
  paint_part(bars, theme, outlined, box, canvas);
}

uint32_t
tacho_residency_bars_find(const TachoResidencyBars *bars, TachoTextCache *text_cache, TachoBox whole, int x,
                          int y)
{
  const Layout layout = lay_out(bars, text_cache, whole);
  for (guint i = 0; i < bars->parts->len; i++) {
    const Part *part = &g_array_index(bars->parts, Part, i);
    const TachoBox box = box_of(&layout, part);
    if (box.x <= x && x < box.x + box.width && box.y <= y && y < box.y + box.height)
      return part->row;
  }
  return TACHO_NO_ROW;
}

char *
tacho_residency_bars_dup_description(const TachoResidencyBars *bars, uint32_t row)
{
  const TachoReport *report = bars->report;
  g_autofree char *title = dup_title(report, row);
  g_autofree char *name = dup_name(report, row);
  g_autofree char *share =
      tacho_report_dup_text(report, row, tacho_report_column(report, "percent_of_range"));
  return g_strjoin(" · ", title, name, share, NULL);
}
