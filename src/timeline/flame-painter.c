#include "timeline/flame-painter.h"

enum {
  ROW_PADDING = 4,
  TEXT_PADDING = 4,
  NARROWEST_TEXT_LINES = 2,
  CURSOR_WIDTH = 2,
};

#define FADED 0.55
#define LEADS_TO_MATCH 0.3
#define HOVERED 0.18

int
tacho_flame_row_height(const TachoTypesetter *typesetter)
{
  return tacho_typesetter_line_height(typesetter) + ROW_PADDING;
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
  if (bar->is_rest || function->kind > TACHO_FUNCTION_UNNAMED)
    return plain;
  const TachoColor color = tacho_theme_name_color(theme, function->module);
  if (bar->node < flame->zoom)
    return tacho_color_mix(color, theme->background, FADED);
  return function->kind == TACHO_FUNCTION_UNNAMED ? tacho_color_mix(color, plain, FADED) : color;
}

static TachoBox
box_of(const TachoFlameBar *bar, const TachoFlameLook *look, const TachoCanvas *canvas)
{
  const int height = tacho_flame_row_height(canvas->typesetter);
  return (TachoBox){ bar->left, (int)bar->row * height - look->scroll, MAX(bar->right - bar->left - 1, 1),
                     height - 1 };
}

static void
fill(TachoCanvas *canvas, TachoBox box, TachoColor color)
{
  const int scale = canvas->scale;
  tacho_canvas_fill(canvas, box.x * scale, box.y * scale, (box.x + box.width) * scale,
                    (box.y + box.height) * scale, color);
}

static void
paint_bar(const TachoFlame *flame, const TachoFlameLook *look, const TachoFlameBar *bar, TachoCanvas *canvas)
{
  const TachoBox box = box_of(bar, look, canvas);
  const TachoFunctionKind kind = tacho_call_tree_function(flame->tree, bar->node)->kind;
  TachoColor color = color_of(flame, look->theme, bar);
  if (bar->node == look->hovered)
    color = tacho_color_mix(color, look->theme->text, HOVERED);
  fill(canvas, box, color);
  if (bar->is_rest || box.width < NARROWEST_TEXT_LINES * tacho_typesetter_line_height(canvas->typesetter))
    return;

  const TachoBox room = { box.x + TEXT_PADDING, box.y, box.width - 2 * TEXT_PADDING, box.height };
  const TachoColor ink = tacho_color_for_text_on(color);
  /* The end of a qualified name, or an offset, is what tells it from its neighbours. */
  const int used =
      tacho_canvas_text(canvas, room, tacho_flame_name(flame, bar->node, true), ink,
                        TACHO_TEXT_KEEP_END | (kind == TACHO_FUNCTION_PROCESS ? TACHO_TEXT_BOLD : 0));
  const TachoCallNode *nodes = flame->tree->nodes;
  const TachoBox rest = { room.x + used + room.height, room.y, room.width - used - room.height, room.height };
  if (rest.width > 0 && bar->node != 0)
    tacho_canvas_text(
        canvas, rest,
        tacho_format_percent(100.0 * (double)nodes[bar->node].total / (double)nodes[0].total).text, ink,
        TACHO_TEXT_END | TACHO_TEXT_WHOLE);
}

static void
paint_cursor(TachoCanvas *canvas, TachoBox box, TachoColor color)
{
  const int side = MIN(CURSOR_WIDTH, box.width);
  fill(canvas, (TachoBox){ box.x, box.y, box.width, CURSOR_WIDTH }, color);
  fill(canvas, (TachoBox){ box.x, box.y + box.height - CURSOR_WIDTH, box.width, CURSOR_WIDTH }, color);
  fill(canvas, (TachoBox){ box.x, box.y, side, box.height }, color);
  fill(canvas, (TachoBox){ box.x + box.width - side, box.y, side, box.height }, color);
}

void
tacho_flame_paint(const TachoFlame *flame, const TachoFlameLook *look, TachoCanvas *canvas)
{
  const int width = canvas->width / canvas->scale, row_height = tacho_flame_row_height(canvas->typesetter);
  g_autoptr(GArray) bars =
      tacho_flame_lay_out(flame, width, look->scroll / row_height,
                          (look->scroll + canvas->height / canvas->scale) / row_height + 1);
  tacho_canvas_fill(canvas, 0, 0, canvas->width, canvas->height, look->theme->background);
  for (guint i = 0; i < bars->len; i++)
    paint_bar(flame, look, &g_array_index(bars, TachoFlameBar, i), canvas);
  const TachoFlameBar cursor = tacho_flame_place(flame, width, flame->cursor);
  if (look->shows_cursor)
    paint_cursor(canvas, box_of(&cursor, look, canvas), look->theme->text);
}
