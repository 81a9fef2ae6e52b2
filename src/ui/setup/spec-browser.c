#include "ui/setup/spec-browser.h"

#include "target/setup-session.h"
#include "ui/setup/spec-row.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>

typedef enum {
  METRICS,
  EVENTS,
  TREE,
  LIST_COUNT,
} ListKind;

struct _TachoSpecBrowser {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkEditable *search;
  GtkToggleButton *only_checked;
  GtkWidget *select_button;
  GtkLabel *nothing;

  GtkScrolledWindow *pages[LIST_COUNT];
  GListStore *stores[LIST_COUNT];
  GHashTable *rows; /* the TachoSpecRow that are bound */

  TachoSetupSession *session;
  TachoSpec *spec;
  bool is_choosing;
  bool is_toggling; /* the change comes from a row, which must not jump from under the pointer */
  char *tab_key;    /* these two as last shown */
  uint32_t selected_count;
  GPtrArray *entries[LIST_COUNT]; /* each heading before its members */
};

G_DEFINE_FINAL_TYPE(TachoSpecBrowser, tacho_spec_browser, ADW_TYPE_BIN)

static ListKind
current_list(TachoSpecBrowser *self)
{
  ListKind kind = METRICS;
  while (kind < TREE && gtk_stack_get_visible_child(self->stack) != GTK_WIDGET(self->pages[kind]))
    kind++;
  return kind;
}

static bool
matches(const TachoSpecItem *entry, const TachoSpecItem *heading_or_null, GStrv words)
{
  if (words[0] == NULL)
    return true;
  const TachoNames *names = tacho_spec_item_names(entry);
  g_autofree char *code = g_strdup_printf(
      "0x%04" G_GINT64_MODIFIER "x",
      entry->event != TACHO_NOT_FOUND ? tacho_spec_event(entry->spec, entry->event)->code : 0);
  g_autofree char *text = g_strjoin(" ", names->name, names->title, names->description,
                                    heading_or_null != NULL ? heading_or_null->heading.title : "",
                                    entry->event != TACHO_NOT_FOUND ? code : NULL, NULL);
  g_autofree char *folded = g_utf8_casefold(text, -1);
  for (; *words != NULL; words++)
    if (strstr(folded, *words) == NULL)
      return false;
  return true;
}

/* In the spec's order, whatever is checked. The search also looks at each one's heading. */
static GPtrArray *
dup_wanted(TachoSpecBrowser *self, ListKind kind)
{
  const bool only_checked =
      self->is_choosing && kind != TREE && gtk_toggle_button_get_active(self->only_checked);
  g_autofree char *folded = g_utf8_casefold(kind != TREE ? gtk_editable_get_text(self->search) : "", -1);
  g_auto(GStrv) words = g_strsplit(folded, " ", -1);
  GPtrArray *wanted = g_ptr_array_new();
  TachoSpecItem *heading = NULL;
  for (guint i = 0; i < self->entries[kind]->len; i++) {
    TachoSpecItem *entry = g_ptr_array_index(self->entries[kind], i);
    if (entry->members != NULL) {
      heading = entry;
      g_ptr_array_set_size(heading->members, 0);
    } else if (matches(entry, heading, words) &&
               (!only_checked ||
                tacho_spec_item_is_checked(entry, tacho_setup_session_get_tab(self->session)))) {
      if (heading != NULL && heading->members->len == 0)
        g_ptr_array_add(wanted, heading);
      if (heading != NULL)
        g_ptr_array_add(heading->members, g_object_ref(entry));
      g_ptr_array_add(wanted, entry);
    }
  }
  return wanted;
}

static const char *
explain_empty_list(TachoSpecBrowser *self, ListKind kind)
{
  if (self->spec == NULL)
    return _("Choose a CPU to see its metrics and events");
  if (self->entries[kind]->len == 0)
    return _("The specification has none");
  return *gtk_editable_get_text(self->search) != '\0' ? _("Nothing matches") : _("Nothing is checked");
}

/* Only the list in view is filled, since rows are dear. */
static void
fill_current_list(TachoSpecBrowser *self)
{
  const ListKind kind = current_list(self);
  g_autoptr(GPtrArray) wanted = dup_wanted(self, kind);
  gtk_label_set_text(self->nothing, explain_empty_list(self, kind));
  gtk_widget_set_visible(GTK_WIDGET(self->nothing), wanted->len == 0);

  GListModel *shown = G_LIST_MODEL(self->stores[kind]);
  bool is_same = g_list_model_get_n_items(shown) == wanted->len;
  for (guint i = 0; is_same && i < wanted->len; i++) {
    g_autoptr(GObject) item = g_list_model_get_item(shown, i);
    is_same = item == g_ptr_array_index(wanted, i);
  }
  if (is_same)
    return;
  g_list_store_splice(self->stores[kind], 0, g_list_model_get_n_items(shown), wanted->pdata, wanted->len);
  if (wanted->len > 0)
    gtk_widget_activate_action(gtk_scrolled_window_get_child(self->pages[kind]), "list.scroll-to-item", "u",
                               0);
}

static void
show_states(TachoSpecBrowser *self)
{
  const TachoCounterTab *tab = self->is_choosing ? tacho_setup_session_get_tab(self->session) : NULL;
  const bool is_flat = current_list(self) != TREE;
  gtk_widget_set_sensitive(GTK_WIDGET(self->search), is_flat);
  gtk_widget_set_sensitive(GTK_WIDGET(self->only_checked), is_flat);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "browser.select-shown", is_flat);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "browser.first-level",
                                self->spec != NULL && self->spec->roots->len > 0);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "browser.clear", tab != NULL && tab->selected_count > 0);

  GHashTableIter rows;
  g_hash_table_iter_init(&rows, self->rows);
  for (gpointer row; g_hash_table_iter_next(&rows, &row, NULL);)
    tacho_spec_row_show_state(row);
}

static void
add_nodes(TachoSpec *spec, const GPtrArray *nodes, GPtrArray *entries)
{
  for (guint i = 0; i < nodes->len; i++) {
    const TachoNode *node = g_ptr_array_index(nodes, i);
    g_ptr_array_add(entries, tacho_spec_item_new(spec, TACHO_NOT_FOUND, node->metric, node));
  }
}

static TachoSpecItem *
new_entry(TachoSpec *spec, ListKind kind, uint32_t index)
{
  return tacho_spec_item_new(spec, kind == EVENTS ? index : TACHO_NOT_FOUND,
                             kind == METRICS ? index : TACHO_NOT_FOUND, NULL);
}

static void
add_groups(TachoSpec *spec, ListKind kind, GPtrArray *entries)
{
  const GArray *groups = kind == EVENTS ? spec->event_groups : spec->metric_groups;
  const guint count = kind == EVENTS ? spec->events->len : spec->metrics->len;
  g_autofree bool *is_grouped = g_new0(bool, count);
  for (guint i = 0; i < groups->len; i++) {
    const TachoSpecGroup *group = &g_array_index(groups, TachoSpecGroup, i);
    g_ptr_array_add(entries, tacho_spec_item_new_heading(spec, group->names));
    for (guint position = 0; position < group->members->len; position++) {
      const uint32_t member = g_array_index(group->members, uint32_t, position);
      is_grouped[member] = true;
      g_ptr_array_add(entries, new_entry(spec, kind, member));
    }
  }
  if (groups->len > 0)
    g_ptr_array_add(entries, tacho_spec_item_new_heading(
                                 spec, (TachoNames){ "", C_("group of metrics or events", "Others"), "" }));
  for (uint32_t index = 0; index < count; index++)
    if (!is_grouped[index])
      g_ptr_array_add(entries, new_entry(spec, kind, index));
}

static void
set_spec(TachoSpecBrowser *self, TachoSpec *spec)
{
  for (ListKind kind = 0; kind < LIST_COUNT; kind++) {
    g_list_store_remove_all(self->stores[kind]);
    g_ptr_array_set_size(self->entries[kind], 0);
  }
  g_clear_pointer(&self->spec, tacho_spec_unref);
  if (spec == NULL)
    return;
  self->spec = tacho_spec_ref(spec);
  add_groups(spec, METRICS, self->entries[METRICS]);
  add_groups(spec, EVENTS, self->entries[EVENTS]);
  add_nodes(spec, spec->roots, self->entries[TREE]);
}

void
tacho_spec_browser_show(TachoSpecBrowser *self, TachoSpec *spec_or_null, bool is_choosing)
{
  g_return_if_fail(TACHO_IS_SPEC_BROWSER(self));
  self->is_choosing = is_choosing;
  gtk_widget_set_visible(self->select_button, is_choosing);
  gtk_widget_set_visible(GTK_WIDGET(self->only_checked), is_choosing);
  gtk_widget_set_sensitive(gtk_widget_get_parent(self->select_button), spec_or_null != NULL);

  /* A row that was unchecked stays in a list of the checked ones, until something else changes that list. */
  const TachoCounterTab *tab = is_choosing ? tacho_setup_session_get_tab(self->session) : NULL;
  const bool is_outdated = tab == NULL || spec_or_null != self->spec ||
                           g_strcmp0(tab->key, self->tab_key) != 0 ||
                           (tab->selected_count != self->selected_count && !self->is_toggling);
  tacho_set_text(&self->tab_key, tab != NULL ? tab->key : NULL);
  self->selected_count = tab != NULL ? tab->selected_count : 0;
  if (spec_or_null != self->spec)
    set_spec(self, spec_or_null);
  if (is_outdated)
    fill_current_list(self);
  show_states(self);
}

static void
on_row_toggled(TachoSpecBrowser *self)
{
  self->is_toggling = true;
  tacho_setup_session_edited(self->session);
  self->is_toggling = false;
}

static void
on_filter(TachoSpecBrowser *self)
{
  fill_current_list(self);
  show_states(self);
}

static void
on_page(TachoSpecBrowser *self)
{
  if (self->rows != NULL && gtk_stack_get_visible_child(self->stack) != NULL)
    on_filter(self);
}

static void
on_select(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TachoSpecBrowser *self = TACHO_SPEC_BROWSER(widget);
  TachoCounterTab *tab = tacho_setup_session_get_tab(self->session);
  if (strcmp(action, "browser.first-level") == 0) {
    tacho_tab_check_first_level(tab);
  } else if (strcmp(action, "browser.clear") == 0) {
    tacho_workspace_offer_undo(tacho_setup_session_get_workspace(self->session), _("Cleared the selection"));
    tacho_tab_clear(tab);
  } else {
    GListModel *shown = G_LIST_MODEL(self->stores[current_list(self)]);
    for (guint i = 0; i < g_list_model_get_n_items(shown); i++) {
      g_autoptr(TachoSpecItem) entry = g_list_model_get_item(shown, i);
      tacho_spec_item_check(entry, tab, true);
    }
  }
  tacho_setup_session_edited(self->session);
}

/* Enter on a row does what a click does. */
static void
on_activate(TachoSpecBrowser *self, guint position, GtkListView *list)
{
  /* A double click activates too, but the row has taken its clicks already. */
  GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
  GtkWidget *row = gtk_window_get_focus(window);
  while (row != NULL && !TACHO_IS_SPEC_ROW(row))
    row = gtk_widget_get_last_child(row);
  if (row != NULL && gtk_window_get_focus_visible(window))
    tacho_spec_row_activate(TACHO_SPEC_ROW(row));
}

static TachoSpecRow *
row_of(GtkListItem *item)
{
  GtkWidget *child = gtk_list_item_get_child(item);
  return TACHO_SPEC_ROW(GTK_IS_TREE_EXPANDER(child) ? gtk_tree_expander_get_child(GTK_TREE_EXPANDER(child))
                                                    : child);
}

static void
on_bind(TachoSpecBrowser *self, GtkListItem *item)
{
  gpointer object = gtk_list_item_get_item(item);
  const bool is_tree = GTK_IS_TREE_LIST_ROW(object);
  if (gtk_list_item_get_child(item) == NULL) {
    GtkWidget *row = g_object_new(TACHO_TYPE_SPEC_ROW, "session", self->session, NULL);
    g_signal_connect_swapped(row, "toggled", G_CALLBACK(on_row_toggled), self);
    gtk_list_item_set_child(item, is_tree ? g_object_new(GTK_TYPE_TREE_EXPANDER, "child", row, NULL) : row);
    /* The focus would scroll a row that is partly in view from under the pointer. */
    gtk_widget_set_focus_on_click(gtk_widget_get_parent(gtk_list_item_get_child(item)), FALSE);
  }
  if (is_tree)
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)), object);
  g_autoptr(TachoSpecItem) entry = is_tree ? gtk_tree_list_row_get_item(object) : g_object_ref(object);
  tacho_spec_row_set_entry(row_of(item), entry, self->is_choosing);
  g_hash_table_add(self->rows, row_of(item));
}

static void
on_unbind(TachoSpecBrowser *self, GtkListItem *item)
{
  g_hash_table_remove(self->rows, row_of(item));
}

static GListModel *
new_children(gpointer item, gpointer unused)
{
  const TachoSpecItem *parent = item;
  if (parent->node->children->len == 0)
    return NULL;
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_object_unref);
  GListStore *children = g_list_store_new(TACHO_TYPE_SPEC_ITEM);
  add_nodes(parent->spec, parent->node->children, entries);
  g_list_store_splice(children, 0, 0, entries->pdata, entries->len);
  return G_LIST_MODEL(children);
}

static void
add_list(TachoSpecBrowser *self, ListKind kind, const char *title)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(on_bind), self);
  g_signal_connect_swapped(factory, "unbind", G_CALLBACK(on_unbind), self);
  self->entries[kind] = g_ptr_array_new_with_free_func(g_object_unref);
  self->stores[kind] = g_list_store_new(TACHO_TYPE_SPEC_ITEM);
  GListModel *model = G_LIST_MODEL(self->stores[kind]);
  if (kind == TREE)
    model = G_LIST_MODEL(gtk_tree_list_model_new(model, FALSE, FALSE, new_children, NULL, NULL));

  GtkWidget *list = gtk_list_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(model)), factory);
  gtk_widget_add_css_class(list, "choices");
  gtk_accessible_update_property(GTK_ACCESSIBLE(list), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_signal_connect_swapped(list, "activate", G_CALLBACK(on_activate), self);
  self->pages[kind] =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  gtk_stack_add_titled(self->stack, GTK_WIDGET(self->pages[kind]), NULL, title);
}

static void
tacho_spec_browser_finalize(GObject *object)
{
  TachoSpecBrowser *self = TACHO_SPEC_BROWSER(object);
  for (ListKind kind = 0; kind < LIST_COUNT; kind++)
    g_ptr_array_unref(self->entries[kind]);
  g_clear_pointer(&self->spec, tacho_spec_unref);
  g_free(self->tab_key);
  g_hash_table_unref(self->rows);
  G_OBJECT_CLASS(tacho_spec_browser_parent_class)->finalize(object);
}

static void
tacho_spec_browser_dispose(GObject *object)
{
  TachoSpecBrowser *self = TACHO_SPEC_BROWSER(object);
  if (self->stack != NULL)
    g_signal_handlers_disconnect_by_data(self->stack, self);
  self->stack = NULL;
  G_OBJECT_CLASS(tacho_spec_browser_parent_class)->dispose(object);
}

static void
tacho_spec_browser_class_init(TachoSpecBrowserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoSpecBrowser, session));
  G_OBJECT_CLASS(klass)->dispose = tacho_spec_browser_dispose;
  G_OBJECT_CLASS(klass)->finalize = tacho_spec_browser_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/setup/spec-browser.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoSpecBrowser, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecBrowser, search);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecBrowser, select_button);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecBrowser, only_checked);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecBrowser, nothing);
  gtk_widget_class_bind_template_callback(widget_class, on_filter);
  gtk_widget_class_bind_template_callback(widget_class, on_page);
  gtk_widget_class_install_action(widget_class, "browser.first-level", NULL, on_select);
  gtk_widget_class_install_action(widget_class, "browser.select-shown", NULL, on_select);
  gtk_widget_class_install_action(widget_class, "browser.clear", NULL, on_select);
}

static void
tacho_spec_browser_init(TachoSpecBrowser *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_search_entry_escape_to(self->search, "setup.back");
  add_list(self, METRICS, _("Metrics"));
  add_list(self, EVENTS, _("Events"));
  add_list(self, TREE, _("Top-Down"));
  self->rows = g_hash_table_new(NULL, NULL);
}
