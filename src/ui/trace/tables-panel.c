#include "ui/trace/tables-panel.h"

#include "analysis/analyses.h"
#include "analysis/profile/weights.h"
#include "analysis/sched/sched-slice.h"
#include "base/format.h"
#include "base/json.h"
#include "document/document.h"
#include "target/setup-session.h"
#include "timeline/scope.h"
#include "ui/analysis/flame-view.h"
#include "ui/analysis/report-view.h"
#include "ui/analysis/top-down-view.h"
#include "ui/events/events-view.h"
#include "ui/query/query-view.h"
#include "ui/trace/panel-height.h"
#include "ui/trace/tables-bar.h"
#include "ui/widgets/object-property.h"

#include <glib/gi18n.h>

typedef struct {
  const char *name;
  const char *title; /* these two are for gettext */
  const char *tooltip;
  bool (*applies)(const TachoTrace *trace); /* NULL for always */
  const TachoAnalysis *analysis;            /* NULL for a view of its own */
  GtkWidget *view;
  GtkWidget *button;
} Tab;

struct _TachoTablesPanel {
  AdwBin parent_instance;

  GtkPaned *paned;
  GtkWidget *body;
  TachoReportView *answer;
  TachoTopDownView *top_down;
  TachoFlameView *flame;
  TachoEventsView *events;
  TachoEventsView *log;
  TachoQueryView *query;
  GtkWidget *tab_box;
  GtkMenuButton *menu_button;
  GtkWidget *bar;
  GtkWidget *panel_buttons;
  GtkButton *fill_button;
  GtkLabel *range_label;
  GtkWidget *clear_range;
  GtkWidget *threads_box;
  GtkLabel *threads_label;

  TachoDocument *document;
  GListModel *documents;
  TachoSetupSession *session;
  GtkWidget *content;
  TachoTimelineView *view;
  GSimpleActionGroup *actions;
  TachoPanelHeight height;
  GPtrArray *tabs;
  const Tab *tab; /* the one that is open, or was last */
  bool was_open;  /* from then on, a new range does not open it */
};

G_DEFINE_FINAL_TYPE(TachoTablesPanel, tacho_tables_panel, ADW_TYPE_BIN)

static GSimpleAction *
find_action(TachoTablesPanel *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

/* NULL for an unknown name. */
static const Tab *
find_tab(TachoTablesPanel *self, const char *name)
{
  for (guint i = 0; i < self->tabs->len; i++) {
    const Tab *tab = g_ptr_array_index(self->tabs, i);
    if (strcmp(tab->name, name) == 0)
      return tab;
  }
  return NULL;
}

static void
add_tab(TachoTablesPanel *self, Tab tab)
{
  tab.button =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _(tab.title), "use-underline", TRUE, "tooltip-text",
                   _(tab.tooltip), "focus-on-click", FALSE, "has-frame", FALSE, "action-name", "tables.topic",
                   "action-target", g_variant_new_string(tab.name), NULL);
  gtk_box_append(GTK_BOX(self->tab_box), tab.button);
  g_ptr_array_add(self->tabs, g_memdup2(&tab, sizeof tab));
}

static bool
has_stacks(const TachoTrace *trace)
{
  g_autoptr(GArray) weights = tacho_weights_list(trace);
  return weights->len > 0;
}

static void
add_tabs(TachoTablesPanel *self)
{
  const Tab top_down = { .name = "top-down",
                         .title = N_("To_p-Down"),
                         .tooltip = N_("What limits the CPU, by the hardware counters"),
                         .applies = tacho_trace_has_samples,
                         .view = GTK_WIDGET(self->top_down) };
  const Tab stacks = { .name = "stacks",
                       .title = N_("Stac_ks"),
                       .tooltip = N_("A flame graph of the call stacks"),
                       .applies = has_stacks,
                       .view = GTK_WIDGET(self->flame) };
  self->tabs = g_ptr_array_new_with_free_func(g_free);
  for (const TachoAnalysis *const *each = tacho_analyses; *each != NULL; each++) {
    const TachoAnalysis *analysis = *each;
    if (analysis == &tacho_metrics_analysis)
      add_tab(self, top_down);
    if (analysis->title != NULL)
      add_tab(self, (Tab){ .name = analysis->name,
                           .title = analysis->title,
                           .tooltip = analysis->tooltip,
                           .applies = analysis->applies,
                           .analysis = analysis,
                           .view = GTK_WIDGET(self->answer) });
    if (analysis == &tacho_metrics_analysis)
      add_tab(self, stacks);
  }
  add_tab(self, (Tab){ .name = "events",
                       .title = N_("E_vents"),
                       .tooltip = N_("Every event of the kernel, with its fields"),
                       .applies = tacho_trace_has_kernel_events,
                       .view = GTK_WIDGET(self->events) });
  add_tab(self, (Tab){ .name = "log",
                       .title = N_("L_og"),
                       .tooltip = N_("Android’s log"),
                       .applies = tacho_trace_has_log,
                       .view = GTK_WIDGET(self->log) });
  add_tab(self, (Tab){ .name = "query",
                       .title = N_("_Query"),
                       .tooltip = N_("Ask anything in SQL"),
                       .view = GTK_WIDGET(self->query) });
  self->tab = g_ptr_array_index(self->tabs, 0);
}

static bool
is_open(TachoTablesPanel *self)
{
  return gtk_widget_get_visible(self->body);
}

static void
update_views(TachoTablesPanel *self)
{
  tacho_report_view_update(self->answer);
  tacho_top_down_view_update(self->top_down);
  tacho_flame_view_update(self->flame);
  tacho_events_view_update(self->events);
  tacho_events_view_update(self->log);
}

static void
offer_tabs(TachoTablesPanel *self, const TachoTrace *trace)
{
  g_autoptr(GMenu) menu = g_menu_new();
  for (guint i = 0; i < self->tabs->len; i++) {
    const Tab *tab = g_ptr_array_index(self->tabs, i);
    g_autofree char *action = g_strconcat("tables.topic::", tab->name, NULL);
    gtk_widget_set_visible(tab->button, tab->applies == NULL || (trace != NULL && tab->applies(trace)));
    g_autoptr(GMenuItem) item = g_menu_item_new(_(tab->title), action);
    g_menu_item_set_attribute(item, "keywords", "s", _(tab->tooltip));
    if (gtk_widget_get_visible(tab->button))
      g_menu_append_item(menu, item);
  }
  g_menu_append(menu, _("_None"), "tables.topic::");
  gtk_menu_button_set_menu_model(self->menu_button, G_MENU_MODEL(menu));
}

static void
label_menu(TachoTablesPanel *self)
{
  gtk_menu_button_set_label(self->menu_button, is_open(self) ? _(self->tab->title) : _("_Tables"));
}

static const char *
height_key_of(TachoTablesPanel *self, const Tab *tab)
{
  if (tab->analysis != NULL)
    return "tables-share";
  if (tab->view == GTK_WIDGET(self->flame))
    return "flame-graph-share";
  if (tab->view == GTK_WIDGET(self->top_down))
    return "top-down-share";
  return tab->view == GTK_WIDGET(self->query) ? "query-share" : "events-share";
}

static void
set_filling(TachoTablesPanel *self, bool fills)
{
  const char *name = fills ? _("Show the Timeline Again") : _("Fill the Window");
  const bool had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self->paned)) == self->content;
  if (self->content != NULL)
    gtk_widget_set_visible(self->content, !fills);
  if (fills && had_focus)
    gtk_widget_child_focus(self->body, GTK_DIR_TAB_FORWARD);
  gtk_button_set_icon_name(self->fill_button, fills ? "view-restore-symbolic" : "view-fullscreen-symbolic");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->fill_button), name);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->fill_button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
set_open(TachoTablesPanel *self, bool opens, const Tab *tab)
{
  const char *key = opens ? height_key_of(self, tab) : NULL;
  if (key != self->height.key)
    tacho_panel_height_switch(&self->height, key);
  if (!opens)
    set_filling(self, false);
  if ((!opens || tab != self->tab) && gtk_widget_get_focus_child(self->body) != NULL)
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
  self->was_open |= opens;
  self->tab = tab;
  gtk_widget_set_visible(self->body, opens);
  gtk_widget_set_visible(self->panel_buttons, opens);
  for (GtkWidget *view = gtk_widget_get_first_child(self->body); view != NULL;
       view = gtk_widget_get_next_sibling(view))
    gtk_widget_set_visible(view, opens && view == tab->view);
  g_simple_action_set_state(find_action(self, "topic"), g_variant_new_string(opens ? tab->name : ""));
  label_menu(self);
  update_views(self);
  if (opens && tab->analysis != NULL)
    tacho_report_view_set_analysis(self->answer, tab->analysis);
  gtk_widget_activate_action(GTK_WIDGET(self), "trace.save-view", NULL);
}

static char *
dup_chosen_label(const TachoScope *scope)
{
  g_autoptr(GArray) cpus = tacho_scope_dup_cpus(scope, TACHO_ANY_CLUSTER);
  uint32_t counters = 0;
  for (guint id = 0; scope->counters != NULL && id < scope->trace->counters->len; id++)
    counters += scope->counters[id];
  if (counters > 0)
    return g_strdup_printf(ngettext("%u counter", "%u counters", counters), counters);
  if (scope->threads == NULL)
    return scope->cpus.is_partial ? tacho_cpus_dup_label(cpus) : NULL;
  uint32_t count = 0;
  TachoThreadId last = TACHO_NO_THREAD;
  for (TachoThreadId thread = 0; thread < scope->trace->threads->len; thread++) {
    count += scope->threads[thread];
    last = scope->threads[thread] ? thread : last;
  }
  return count == 1 ? tacho_thread_dup_label(scope->trace, last)
                    : g_strdup_printf(ngettext("%u thread", "%u threads", count), count);
}

static void
show_scope(TachoTablesPanel *self, const TachoTimeline *timeline)
{
  const TachoScope scope = tacho_timeline_get_scope(timeline);
  g_autofree char *range = tacho_range_dup_label(scope.trace, scope.start, scope.end);
  g_autofree char *threads = dup_chosen_label(&scope);
  g_autofree char *exact =
      g_strdup_printf("@%" G_GINT64_FORMAT " – @%" G_GINT64_FORMAT, scope.start, scope.end);
  gtk_label_set_text(self->range_label, range);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->range_label), exact);
  gtk_widget_set_visible(self->clear_range, timeline->range.start < timeline->range.end);
  gtk_label_set_text(self->threads_label, threads != NULL ? threads : "");
  gtk_widget_set_visible(self->threads_box, threads != NULL);
}

static bool
is_offered(const Tab *tab)
{
  return tab != NULL && gtk_widget_get_visible(tab->button);
}

/* The first of them that the trace can fill. It can always fill a query. */
static const Tab *
find_offered(TachoTablesPanel *self, const char *const *names)
{
  while (*names != NULL && !is_offered(find_tab(self, *names)))
    names++;
  return find_tab(self, *names != NULL ? *names : "query");
}

static const Tab *
choose_tab(TachoTablesPanel *self, const TachoTimeline *timeline)
{
  const bool is_frame =
      timeline->selected.kind == TACHO_PLACE_LANE_SLICE &&
      tacho_slice_track_has_frames(tacho_trace_slice_track(timeline->trace, timeline->selected.id));
  if (is_frame)
    return find_offered(self, (const char *[]){ "frames", "slices", NULL });
  if (timeline->chosen_counters != NULL || timeline->picked.track != NULL)
    return find_offered(self, (const char *[]){ "counters", "residency", "usage", NULL });
  if (timeline->chosen != NULL)
    return find_offered(self, (const char *[]){ "states", "slices", "stacks", NULL });
  return find_offered(self, (const char *[]){ "usage", "stacks", "residency", "frames", "slices", "counters",
                                              "events", NULL });
}

void
tacho_tables_panel_update(TachoTablesPanel *self)
{
  if (self->view == NULL)
    return;
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(self->view);
  show_scope(self, timeline);
  /* Not during a drag, or they would open under the pointer. */
  if (!self->was_open && !timeline->is_dragging_range && timeline->range.start < timeline->range.end)
    set_open(self, true, timeline->chosen_counters != NULL ? choose_tab(self, timeline) : self->tab);
  else
    update_views(self);
}

void
tacho_tables_panel_set_view(TachoTablesPanel *self, TachoTimelineView *view)
{
  self->view = view;
  gtk_widget_set_sensitive(self->bar, view != NULL);
  g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(self->actions));
  for (char **name = names; *name != NULL; name++)
    g_simple_action_set_enabled(find_action(self, *name), view != NULL);
  tacho_report_view_set_view(self->answer, view);
  tacho_top_down_view_set_view(self->top_down, view);
  tacho_flame_view_set_view(self->flame, view);
  tacho_events_view_set_view(self->events, view);
  tacho_events_view_set_view(self->log, view);
  tacho_query_view_set_view(self->query, view);
  /* Which tables there are is not known yet, but the bar keeps its height. */
  gtk_widget_set_opacity(self->tab_box, view != NULL);
  if (view == NULL) {
    gtk_label_set_text(self->range_label, _("Loading…"));
    return;
  }
  const TachoTrace *trace = tacho_timeline_view_get_timeline(view)->trace;
  offer_tabs(self, trace);
  if (!self->was_open || !is_offered(self->tab))
    self->tab = choose_tab(self, tacho_timeline_view_get_timeline(view));
  if (is_open(self))
    set_open(self, true, self->tab);
  tacho_tables_panel_update(self);
}

GMenuModel *
tacho_tables_panel_get_menu(TachoTablesPanel *self)
{
  return gtk_menu_button_get_menu_model(self->menu_button);
}

void
tacho_tables_panel_save(TachoTablesPanel *self, JsonObject *view)
{
  if (is_open(self))
    json_object_set_string_member(view, "panel", self->tab->name);
  else
    json_object_remove_member(view, "panel");
  tacho_query_view_save(self->query, view);
}

void
tacho_tables_panel_restore(TachoTablesPanel *self, JsonNode *view)
{
  const char *name = tacho_json_string(tacho_json_member(view, "panel"));
  const Tab *tab = name != NULL ? find_tab(self, name) : NULL;
  tacho_query_view_restore(self->query, view);
  if (is_offered(tab))
    set_open(self, true, tab);
  else if (is_open(self))
    set_open(self, false, self->tab);
}

static void
on_topic(GSimpleAction *action, GVariant *name, gpointer user_data)
{
  TachoTablesPanel *self = user_data;
  if (*g_variant_get_string(name, NULL) == '\0')
    set_open(self, false, self->tab);
  const Tab *tab = find_tab(self, g_variant_get_string(name, NULL));
  if (!is_offered(tab))
    return;
  set_open(self, true, tab);
  if (tab->view == GTK_WIDGET(self->query))
    gtk_widget_grab_focus(tab->view);
}

static void
on_open(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoTablesPanel *self = user_data;
  const bool has_threads = tacho_timeline_view_get_timeline(self->view)->chosen != NULL;
  const TachoAnalysis *analysis = self->tab->analysis;
  const bool heeds_choice = analysis == NULL || analysis->variants[0].takes &
                                                    (has_threads ? TACHO_TAKES_THREADS : TACHO_TAKES_CPUS);
  const Tab *fallback = choose_tab(self, tacho_timeline_view_get_timeline(self->view));
  const bool has_counters = tacho_timeline_view_get_timeline(self->view)->chosen_counters != NULL;
  set_open(self, true, heeds_choice && !has_counters && is_open(self) ? self->tab : fallback);
}

static void
on_toggle(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoTablesPanel *self = user_data;
  set_open(self, !is_open(self), self->tab);
}

static void
on_fill(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoTablesPanel *self = user_data;
  if (!is_open(self))
    set_open(self, true, self->tab);
  set_filling(self, gtk_widget_get_visible(self->content));
}

static void
on_watch(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  static const char *const kinds[] = { [TACHO_WATCH_USAGE] = "usage",
                                       [TACHO_WATCH_SWITCHES] = "switches",
                                       [TACHO_WATCH_IDLE] = "idle",
                                       [TACHO_WATCH_WAITED] = "waited" };
  TachoTablesPanel *self = user_data;
  const char *name;
  TachoThreadId thread;
  g_variant_get(parameter, "(&su)", &name, &thread);
  for (TachoWatchKind kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
    if (strcmp(kinds[kind], name) == 0)
      tacho_report_view_add_watch(self->answer, kind, thread);
  set_open(self, true, find_tab(self, "watches"));
}

static void
on_clear_range(TachoTablesPanel *self)
{
  tacho_timeline_view_get_timeline(self->view)->range = (TachoSpan){ 0, 0 };
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  tacho_timeline_view_changed(self->view);
}

static void
on_clear_threads(TachoTablesPanel *self)
{
  tacho_timeline_choose_thread(tacho_timeline_view_get_timeline(self->view), TACHO_NO_THREAD);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  tacho_timeline_view_changed(self->view);
}

static void
measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
        int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure(gtk_widget_get_first_child(widget), orientation, for_size, minimum, natural, NULL, NULL);
}

static void
allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TachoTablesPanel *self = TACHO_TABLES_PANEL(widget);
  self->height.is_allocating = true;
  gtk_widget_allocate(gtk_widget_get_first_child(widget), width, height, -1, NULL);
  self->height.is_allocating = false;
}

static void
tacho_tables_panel_unmap(GtkWidget *widget)
{
  tacho_panel_height_save(&TACHO_TABLES_PANEL(widget)->height);
  GTK_WIDGET_CLASS(tacho_tables_panel_parent_class)->unmap(widget);
}

static void
tacho_tables_panel_finalize(GObject *object)
{
  g_object_unref(TACHO_TABLES_PANEL(object)->actions);
  g_ptr_array_unref(TACHO_TABLES_PANEL(object)->tabs);
  G_OBJECT_CLASS(tacho_tables_panel_parent_class)->finalize(object);
}

static void
tacho_tables_panel_class_init(TachoTablesPanelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "document", TACHO_TYPE_DOCUMENT, offsetof(TachoTablesPanel, document));
  tacho_class_install_object(klass, "documents", G_TYPE_LIST_MODEL, offsetof(TachoTablesPanel, documents));
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoTablesPanel, session));
  tacho_class_install_object(klass, "content", GTK_TYPE_WIDGET, offsetof(TachoTablesPanel, content));
  object_class->finalize = tacho_tables_panel_finalize;
  widget_class->unmap = tacho_tables_panel_unmap;

  g_type_ensure(TACHO_TYPE_REPORT_VIEW);
  g_type_ensure(TACHO_TYPE_FLAME_VIEW);
  g_type_ensure(TACHO_TYPE_EVENTS_VIEW);
  g_type_ensure(TACHO_TYPE_QUERY_VIEW);
  g_type_ensure(TACHO_TYPE_TOP_DOWN_VIEW);
  g_type_ensure(TACHO_TYPE_TABLES_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/trace/tables-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, paned);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, answer);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, body);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, top_down);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, flame);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, events);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, log);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, query);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, bar);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, panel_buttons);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, fill_button);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, tab_box);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, menu_button);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, range_label);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, clear_range);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, threads_box);
  gtk_widget_class_bind_template_child(widget_class, TachoTablesPanel, threads_label);
  gtk_widget_class_bind_template_callback(widget_class, on_clear_range);
  gtk_widget_class_bind_template_callback(widget_class, on_clear_threads);
}

static void
tacho_tables_panel_init(TachoTablesPanel *self)
{
  static const GActionEntry entries[] = {
    { "topic", on_topic, "s", "''" }, { "open", on_open }, { "toggle", on_toggle }, { "fill", on_fill },
    { "watch", on_watch, "(su)" },
  };
  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries), self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "tables", G_ACTION_GROUP(self->actions));
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_layout_manager(GTK_WIDGET(self), gtk_custom_layout_new(NULL, measure, allocate));
  tacho_panel_height_init(&self->height, self->paned);
  set_filling(self, false);
  add_tabs(self);
  offer_tabs(self, NULL);
  label_menu(self);
  tacho_tables_panel_set_view(self, NULL);
}
