#include "timeline/charts/flame-painter.h"

enum {
  ROW_PADDING = 4,
  TEXT_PADDING = 4,
  NARROWEST_TEXT_LINES = 3,
  CURSOR_WIDTH = 2,
};

#define FADED 0.55
#define LEADS_TO_MATCH 0.3
#define HOVERED 0.18
#define PALEST_CHANGE 0.12
/* In points. Or the noise between two alike profiles would get the strongest colours. */
#define LEAST_FULL_CHANGE 5.0

int
tacho_flame_row_height(const TachoTextCache *text_cache)
{
  return tacho_text_cache_line_height(text_cache) + ROW_PADDING;
}

/* 0 without a baseline. */
static double
change_of(const TachoFlame *flame, const TachoFlameBar *bar)
{
  return flame->tree->totals_before != NULL && !bar->is_rest ? tacho_flame_get_change(flame, bar->node) : 0;
}

static TachoColor
color_of(const TachoFlame *flame, const TachoTheme *theme, const TachoFlameBar *bar)
{
  const TachoFunction *function = tacho_call_tree_function(flame->tree, bar->node);
  const TachoColor plain = tacho_color_mix(theme->muted, theme->background, 0.3);
  if (flame->search != NULL) {
    if (tacho_flame_has_match(flame, bar->node, bar->is_rest ? bar->end : bar->node + 1))
      return theme->accent;
    /* A match may lie below what is in view. */
    return tacho_flame_has_match(flame, bar->node, bar->end)
               ? tacho_color_mix(plain, theme->accent, LEADS_TO_MATCH)
               : plain;
  }
  const double change = change_of(flame, bar);
  if (change != 0)
    return tacho_color_mix(plain, change > 0 ? theme->error : theme->accent,
                           PALEST_CHANGE + (1 - PALEST_CHANGE) * fabs(change) /
                                               fmax(flame->tree->largest_change, LEAST_FULL_CHANGE));
  if (bar->is_rest || flame->tree->totals_before != NULL || function->kind > TACHO_FUNCTION_UNNAMED)
    return plain;
  const TachoColor color = tacho_theme_name_color(theme, function->module);
  if (bar->node < flame->zoom)
    return tacho_color_mix(color, theme->background, FADED);
  return function->kind == TACHO_FUNCTION_UNNAMED ? tacho_color_mix(color, plain, FADED) : color;
}

static TachoBox
box_of(const TachoFlameBar *bar, const TachoFlameLook *look, const TachoCanvas *canvas)
{
  const int height = tacho_flame_row_height(canvas->text_cache);
  return (TachoBox){ bar->left, (int)bar->row * height - look->scroll, MAX(bar->right - bar->left - 1, 1),
                     height - 1 };
}

/* Namespaces and packages go first: it is the end of a name that tells it from its neighbours. */
static const char *
fit_name(TachoCanvas *canvas, const char *name, bool is_bold, int width)
{
  /* Java's names have several dots and no number after one, unlike a compiler's "f.cold" or "f.isra.0". */
  const char *dot = strrchr(name, '.');
  const char *separators = dot != strchr(name, '.') && g_ascii_isalpha(dot[1]) ? "." : ":";
  while (tacho_text_cache_measure(canvas->text_cache, name, is_bold) > width) {
    const char *next = name + strcspn(name, separators);
    next += strspn(next, separators);
    if (!g_ascii_isalpha(*next) && *next != '_')
      break;
    name = next;
  }
  return name;
}

static void
paint_bar(const TachoFlame *flame, const TachoFlameLook *look, const TachoFlameBar *bar, TachoCanvas *canvas)
{
  const TachoBox box = box_of(bar, look, canvas);
  const TachoFunctionKind kind = tacho_call_tree_function(flame->tree, bar->node)->kind;
  TachoColor color = color_of(flame, look->theme, bar);
  if (bar->node == look->hovered)
    color = tacho_color_mix(color, look->theme->text, HOVERED);
  tacho_canvas_fill_box(canvas, box, color);
  TachoBox room = { box.x + TEXT_PADDING, box.y, box.width - 2 * TEXT_PADDING, box.height };
  const TachoColor ink = tacho_color_for_text_on(color);
  const double change = change_of(flame, bar);
  /* The sign comes before the name, since colour alone must not carry it. */
  if (change != 0 && room.width > 0) {
    const int taken =
        tacho_canvas_text(canvas, room, tacho_flame_change_sign(change), ink, TACHO_TEXT_WHOLE) +
        TEXT_PADDING;
    room.x += taken;
    room.width -= taken;
  }
  if (bar->is_rest ||
      room.width + 2 * TEXT_PADDING < NARROWEST_TEXT_LINES * tacho_text_cache_line_height(canvas->text_cache))
    return;

  const char *name = tacho_flame_name(flame, bar->node, true);
  const bool is_bold = kind == TACHO_FUNCTION_PROCESS;
  const char *label =
      kind == TACHO_FUNCTION_NAMED || is_bold ? fit_name(canvas, name, is_bold, room.width) : name;
  const int used = tacho_canvas_text(canvas, room, label, ink,
                                     (is_bold ? TACHO_TEXT_BOLD : 0) |
                                         (kind == TACHO_FUNCTION_UNNAMED ? TACHO_TEXT_KEEP_END : 0));
  const TachoCallNode *nodes = flame->tree->nodes;
  const TachoBox rest = { room.x + used + room.height, room.y, room.width - used - room.height, room.height };
  if (rest.width > 0 && label == name && bar->node != 0 && bar->node >= flame->zoom)
    tacho_canvas_text(canvas, rest,
                      (flame->tree->totals_before != NULL
                           ? tacho_flame_format_change(flame, bar->node)
                           : tacho_format_percent(tacho_flame_get_percent(flame, nodes[bar->node].total)))
                          .text,
                      ink, TACHO_TEXT_END | TACHO_TEXT_WHOLE);
}

static void
paint_cursor(TachoCanvas *canvas, TachoBox box, TachoColor color)
{
  const int side = MIN(CURSOR_WIDTH, box.width);
  tacho_canvas_fill_box(canvas, (TachoBox){ box.x, box.y, box.width, CURSOR_WIDTH }, color);
  tacho_canvas_fill_box(
      canvas, (TachoBox){ box.x, box.y + box.height - CURSOR_WIDTH, box.width, CURSOR_WIDTH }, color);
  tacho_canvas_fill_box(canvas, (TachoBox){ box.x, box.y, side, box.height }, color);
  tacho_canvas_fill_box(canvas, (TachoBox){ box.x + box.width - side, box.y, side, box.height }, color);
}

void
tacho_flame_paint(const TachoFlame *flame, const TachoFlameLook *look, TachoCanvas *canvas)
{
  const int width = canvas->area.width, row_height = tacho_flame_row_height(canvas->text_cache);
  g_autoptr(GArray) bars = tacho_flame_lay_out(flame, width, look->scroll / row_height,
                                               (look->scroll + canvas->area.height) / row_height + 1);
  tacho_canvas_fill(canvas, 0, 0, canvas->width, canvas->height, look->theme->background);
  for (guint i = 0; i < bars->len; i++)
    paint_bar(flame, look, &g_array_index(bars, TachoFlameBar, i), canvas);
  const TachoFlameBar cursor = tacho_flame_place(flame, width, flame->cursor);
  if (look->shows_cursor)
    paint_cursor(canvas, box_of(&cursor, look, canvas), look->theme->text);
}
