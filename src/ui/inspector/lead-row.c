#include "ui/inspector/lead-row.h"

#include "ui/widgets/widget-utils.h"

enum {
  /* GTK also lays a label out at its least width, which takes long at one character. */
  LEAST_CHARS = 16
};

static GtkWidget *
new_label(const char *text, const char *const *css_classes)
{
  static GRegex *before_unit;
  if (before_unit == NULL)
    before_unit = g_regex_new("(?<=\\d) (?=([mµn]?s|[MG]Hz)\\b)", 0, 0, NULL);
  g_autofree char *unbroken = g_regex_replace_literal(before_unit, text, -1, 0, "\u00a0", 0, NULL);
  GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "label", unbroken, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                 PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_CHARS, "max-width-chars",
                                 LEAST_CHARS, "css-classes", css_classes, NULL);
  tacho_label_forbid_hyphens(label);
  return GTK_WIDGET(label);
}

GtkListBoxRow *
tacho_lead_row_new(const char *text, const char *detail)
{
  GtkBox *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, "hexpand",
                               TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_append(texts, new_label(text, (const char *[]){ NULL }));
  if (detail != NULL)
    gtk_box_append(texts, new_label(detail, (const char *[]){ "caption", "secondary", "numeric", NULL }));
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  gtk_box_append(box, GTK_WIDGET(texts));
  GtkListBoxRow *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focus-on-click", FALSE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, detail != NULL ? detail : "", -1);
  return row;
}

static GtkBox *
texts_of(GtkListBoxRow *row)
{
  return GTK_BOX(gtk_widget_get_first_child(gtk_list_box_row_get_child(row)));
}

void
tacho_lead_row_add_heading(GtkListBoxRow *row, const char *heading)
{
  gtk_box_prepend(texts_of(row), new_label(heading, (const char *[]){ "caption-heading", "accent", NULL }));
}

void
tacho_lead_row_add_bar(GtkListBoxRow *row, double share)
{
  /* The text says the same. */
  gtk_box_append(texts_of(row), g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", CLAMP(share, 0, 1),
                                             "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
}
