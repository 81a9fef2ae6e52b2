#include "ui/compat/shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* One without keys is a heading. */
static const struct {
  const char *title;
  const char *keys;
  const char *remark;
} lines[] = {
  { N_("General") },
  { N_("Open a trace"), "<Control>o" },
  { N_("Record"), "<Control>r" },
  { N_("Record again"), "F5" },
  { N_("Find a command or track"), "<Control><Shift>p" },
  { N_("Show or hide the inspector"), "<Alt>Return" },
  { N_("Trace information"), "<Control>i" },
  { N_("Export the view"), "<Control>e" },
  { N_("Previous or next tab"), "<Control>Page_Up <Control>Page_Down" },
  { N_("Close the tab"), "<Control>w" },
  { N_("Main menu"), "F10" },
  { N_("Help"), "F1" },
  { N_("Keyboard shortcuts"), "<Control>question" },
  { N_("Quit"), "<Control>q" },

  { N_("Moving Around") },
  { N_("Zoom in or out at the pointer"), "w s", N_("Or Ctrl+wheel, or pinch") },
  { N_("Pan left or right"), "a d", N_("Or Shift+drag") },
  { N_("Pan by a step"), "Left Right" },
  { N_("Zoom in or out"), "<Control>plus <Control>minus" },
  { N_("Show the whole trace"), "<Control>0" },
  { N_("Go to the start or the end"), "Home End" },
  { N_("Go back"), "<Alt>Left" },
  { N_("Find a process, thread or slice"), "<Control>f" },
  { N_("Next match"), "<Control>g" },
  { N_("Previous match"), "<Control><Shift>g" },

  { N_("Selecting") },
  { N_("Previous or next slice or value"), "comma period" },
  { N_("Follow a flow to its cause or effect"), "bracketleft bracketright" },
  { N_("Slice above or below"), "<Shift>Up <Shift>Down" },
  { N_("Explain where the selection’s time went"), "y" },
  { N_("Zoom to the selection"), "f", N_("Or double-click a slice") },
  { N_("Add or remove a mark"), "m" },
  { N_("Write a note"), "n", N_("Or double-click the ruler") },
  { N_("Clear the selection"), "Escape" },

  { N_("Ranges and Tables") },
  { N_("Start or end the range at the selected slice"), "i o", N_("Or drag to select a range") },
  { N_("Move the range’s end"), "<Shift>Left <Shift>Right" },
  { N_("Move the range’s start"), "<Control>Left <Control>Right" },
  { N_("Select what is in view"), "<Shift>v" },
  { N_("Select the whole trace"), "<Control>a" },
  { N_("Tables for the selected slice"), "e" },
  { N_("Show or hide the tables"), "F9" },
  { N_("Fill the window with the tables"), "F11" },
  { N_("Resize the tables"), "F8", N_("Then Up or Down") },
  { N_("Copy the table"), "<Control>c", N_("In Events and Log, the selected row") },
  { N_("Run the query"), "<Control>Return" },
  { N_("Complete a table or column"), "<Control>space" },

  { N_("Tracks") },
  { N_("Previous or next track"), "Up Down" },
  { N_("Scroll by a page"), "Page_Up Page_Down" },
  { N_("Collapse or expand"), "Return" },
  { N_("Pin"), "p" },
  { N_("Move up or down"), "<Alt>Up <Alt>Down", N_("Or drag its name") },
  { N_("Make tall"), "t", N_("Or drag the edge under its name") },
  { N_("Narrow or widen the names"), "<Control><Shift>Left <Control><Shift>Right" },
  { N_("Fit to its own range"), "r" },
  { N_("Filter tracks"), "<Control><Shift>f" },
  { N_("The track’s menu"), "<Shift>F10" },

  { N_("Flame Graph") },
  { N_("Previous or next function"), "Left Right" },
  { N_("Function above or below"), "Up Down" },
  { N_("Zoom in or out"), "Return BackSpace" },
  { N_("Show all functions"), "Escape" },
  { N_("Show the function’s source lines"), "l" },
  { N_("Find a function"), "slash" },
  { N_("Copy the function’s name"), "<Control>c" },
};

static const char *
remark_of(size_t line)
{
  return lines[line].remark != NULL ? _(lines[line].remark) : "";
}

#if ADW_CHECK_VERSION(1, 8, 0)

void
tacho_show_shortcuts(GtkWindow *parent)
{
  AdwDialog *dialog = adw_shortcuts_dialog_new();
  AdwShortcutsSection *section = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
    if (lines[i].keys == NULL) {
      section = adw_shortcuts_section_new(_(lines[i].title));
      adw_shortcuts_dialog_add(ADW_SHORTCUTS_DIALOG(dialog), section);
      continue;
    }
    AdwShortcutsItem *item = adw_shortcuts_item_new(_(lines[i].title), lines[i].keys);
    adw_shortcuts_item_set_subtitle(item, remark_of(i));
    adw_shortcuts_section_add(section, item);
  }
  adw_dialog_present(dialog, GTK_WIDGET(parent));
}

#else

/* Not a GtkShortcutsWindow, which outgrows a small screen, and in GTK 4.8 shuffles its pages and warns. */
void
tacho_show_shortcuts(GtkWindow *parent)
{
  AdwPreferencesPage *page = g_object_new(ADW_TYPE_PREFERENCES_PAGE, NULL);
  AdwPreferencesGroup *group = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
    if (lines[i].keys == NULL) {
      group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _(lines[i].title), NULL);
      adw_preferences_page_add(page, group);
      continue;
    }
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", _(lines[i].title), "subtitle", remark_of(i), NULL);
    adw_action_row_add_suffix(row, g_object_new(GTK_TYPE_SHORTCUT_LABEL, "accelerator", lines[i].keys,
                                                "valign", GTK_ALIGN_CENTER, NULL));
    adw_preferences_group_add(group, GTK_WIDGET(row));
  }
#if ADW_CHECK_VERSION(1, 5, 0)
  AdwPreferencesDialog *dialog = g_object_new(ADW_TYPE_PREFERENCES_DIALOG, "title", _("Keyboard Shortcuts"),
                                              "search-enabled", TRUE, NULL);
  adw_preferences_dialog_add(dialog, page);
  adw_dialog_present(ADW_DIALOG(dialog), GTK_WIDGET(parent));
#else
  AdwPreferencesWindow *window =
      g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "title", _("Keyboard Shortcuts"), "transient-for", parent,
                   "destroy-with-parent", TRUE, "default-height", 560, NULL);
  adw_preferences_window_add(window, page);
  gtk_window_present(GTK_WINDOW(window));
#endif
}

#endif
