#include "analysis/describe/summary.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "timeline/arrangement.h"
#include "timeline/paint/image-export.h"

#include <glib/gi18n.h>

enum {
  DEFAULT_WIDTH = 1600,
  MIN_WIDTH = 200,
  MAX_WIDTH = 32000,
  MAX_SCALE = 4,
};

TachoExit
tacho_cli_render(int argc, char **argv)
{
  g_autofree char *output = NULL;
  g_autofree char *width_text = NULL;
  g_autofree char *scale_text = NULL;
  int width = DEFAULT_WIDTH, scale = 1;
  gboolean dark = FALSE, high_contrast = FALSE;
  g_auto(TachoCliRange) range = { 0 };
  g_autofree char *tracks = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The image to write: .png, .svg or .pdf"),
      N_("FILE") },
    { "width", 0, 0, G_OPTION_ARG_FILENAME, &width_text, N_("Its width in pixels (1600)"), "N" },
    { "scale", 0, 0, G_OPTION_ARG_FILENAME, &scale_text, N_("Draw a PNG this many times as large (1)"), "N" },
    { "tracks", 0, 0, G_OPTION_ARG_FILENAME, &tracks, N_("Draw the tracks whose name or id holds this text"),
      N_("TEXT") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_("Use the dark colours"), NULL },
    { "high-contrast", 0, 0, G_OPTION_ARG_NONE, &high_contrast, N_("Use the high-contrast colours"), NULL },
    TACHO_CLI_RANGE_OPTIONS(range),
    G_OPTION_ENTRY_NULL,
  };
  const char *path =
      tacho_cli_parse_with_trace(_("Draw a trace’s timeline into an image."), entries, argc, argv);
  if (path == NULL || !tacho_cli_range_resolve(&range, NULL))
    return TACHO_EXIT_USAGE;

  g_autoptr(GError) error = NULL;
  TachoImageFormat format;
  if (output == NULL)
    return tacho_cli_misused(_("Name the image to write with -o FILE"));
  if (!tacho_cli_check_input(tacho_cli_trace_path(path), output))
    return TACHO_EXIT_USAGE;
  if (!tacho_image_format_for_name(output, &format, &error))
    return tacho_cli_misused("%s: %s", output, error->message);
  if (tracks != NULL && !g_utf8_validate(tracks, -1, NULL))
    return tacho_cli_misused(_("%s: “%s” is not UTF-8"), "--tracks", tracks);
  if (!tacho_cli_parse_number("--width", width_text, MIN_WIDTH, MAX_WIDTH, &width) ||
      !tacho_cli_parse_number("--scale", scale_text, 1, MAX_SCALE, &scale))
    return TACHO_EXIT_USAGE;

  g_autoptr(TachoTrace) trace = tacho_cli_load(path);
  if (trace == NULL)
    return TACHO_EXIT_FAILED;
  if (!tacho_cli_range_resolve(&range, trace))
    return TACHO_EXIT_USAGE;
  g_autoptr(TachoTimeline) timeline = tacho_timeline_new(trace);
  if (timeline->rows->len == 0) {
    g_autofree char *contents = tacho_summary_dup_contents(trace);
    return tacho_cli_fail("%s: %s", path, contents);
  }
  if (tracks != NULL)
    tacho_timeline_set_filter(timeline, tracks);
  if (timeline->rows->len == 0)
    return tacho_cli_fail(_("%s: no track’s name or id holds “%s”"), path, tracks);
  if (tracks != NULL)
    tacho_timeline_open_matches(timeline);
  const TachoSpan span = { MAX(range.from, trace->start), MIN(range.to, trace->end) };
  if (span.start >= span.end)
    return tacho_cli_fail(_("%s: --from and --to cover none of the trace, which lasts %s"), path,
                          tacho_format_duration(trace->end - trace->start).text);

  tacho_timeline_set_style(
      timeline, (TachoStyle){ tacho_theme_get(dark, high_contrast), scale, timeline->style.line_height });
  tacho_timeline_set_size(timeline, width, 0);
  tacho_viewport_show(&timeline->view, span);
  g_autoptr(GFile) file = g_file_new_for_path(output);
  g_autofree char *remark = NULL;
  if (!tacho_timeline_render(timeline, file, format, TACHO_IMAGE_OF_ALL_TRACKS, &remark, NULL, &error))
    return tacho_cli_fail("%s: %s", output, error->message);
  if (remark != NULL)
    tacho_cli_warn("%s: %s", output, remark);
  return TACHO_EXIT_DONE;
}
