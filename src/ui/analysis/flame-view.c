#include "ui/analysis/flame-view.h"

#include "analysis/profile/profile-async.h"
#include "timeline/scope.h"
#include "ui/analysis/call-table.h"
#include "ui/analysis/compare-options.h"
#include "ui/analysis/export-table.h"
#include "ui/analysis/symbol-source.h"
#include "ui/widgets/debounced-task.h"
#include "ui/widgets/object-property.h"

#include <glib/gi18n.h>

struct _TachoFlameView {
  AdwBin parent_instance;

  GtkDropDown *weight;
  GtkStringList *weight_names;
  GtkToggleButton *inverted;
  GtkToggleButton *as_table;
  GtkToggleButton *as_lines;
  GtkWidget *zoom_all;
  GtkWidget *to_lines;
  GtkWidget *all_lines;
  GtkToggleButton *differences;
  GtkWidget *baseline_bar;
  TachoCompareOptions *baseline;
  GtkLabel *baseline_note;
  GtkLabel *note;
  GtkWidget *progress;
  GtkLabel *matched;
  GtkEditable *search;
  GtkWidget *export_buttons;
  GtkStack *pages;
  GtkLabel *message;
  GtkWidget *retry;
  TachoFlameGraph *graph;
  TachoReportTable *table;

  TachoTimelineView *view;
  GArray *weights; /* NULL without a view */
  bool is_filling;
  char *summary;  /* of the answer that it shows, or NULL */
  char *function; /* whose lines are wanted, or NULL for all */
  char *module;
  bool has_new_symbols; /* since the last answer; they may have renamed the function */

  TachoSymbolSource *source;
  TachoSymbols *before_symbols; /* of the baseline, if that is another trace */

  GListModel *documents;
  TachoDebouncedTask debounced;
};

G_DEFINE_FINAL_TYPE(TachoFlameView, tacho_flame_view, ADW_TYPE_BIN)

static void ask(gpointer view);
static void show_all_lines(TachoFlameView *self);

static const TachoTrace *
get_trace(TachoFlameView *self)
{
  return tacho_timeline_view_get_timeline(self->view)->trace;
}

static TachoWeight
get_weight(TachoFlameView *self)
{
  return g_array_index(self->weights, TachoWeight, gtk_drop_down_get_selected(self->weight));
}

static bool
shows_page(TachoFlameView *self, const char *name)
{
  return g_strcmp0(gtk_stack_get_visible_child_name(self->pages), name) == 0;
}

static TachoStackForm
get_form(TachoFlameView *self)
{
  if (gtk_toggle_button_get_active(self->as_table))
    return TACHO_STACKS_AS_TABLE;
  if (gtk_toggle_button_get_active(self->as_lines))
    return TACHO_STACKS_AS_LINES;
  return gtk_toggle_button_get_active(self->inverted) ? TACHO_STACKS_AS_INVERTED_TREE : TACHO_STACKS_AS_TREE;
}

static bool
wants_graph(TachoFlameView *self)
{
  return get_form(self) <= TACHO_STACKS_AS_INVERTED_TREE;
}

static bool
wants_differences(TachoFlameView *self)
{
  return wants_graph(self) && gtk_toggle_button_get_active(self->differences);
}

/* That of the cursor or the selected row. Only its name and module are sure to be set; the name is NULL
 * without one. */
static TachoFunction
get_chosen_function(TachoFlameView *self)
{
  const TachoFlame *flame = tacho_flame_graph_get_flame(self->graph);
  if (shows_page(self, "graph") && flame->tree != NULL) {
    const TachoFunction *function = tacho_call_tree_function(flame->tree, flame->cursor);
    return function->kind <= TACHO_FUNCTION_UNNAMED ? *function : (TachoFunction){ 0 };
  }
  const TachoReport *report = tacho_report_table_get_report(self->table);
  const uint32_t row = tacho_report_table_get_selected(self->table);
  if (!shows_page(self, "table") || report == NULL || row == TACHO_NO_ROW)
    return (TachoFunction){ 0 };
  const TachoCell *cells = tacho_report_cells(report, row);
  return (TachoFunction){ .name = cells[tacho_report_column(report, "function")].text,
                          .module = cells[tacho_report_column(report, "module")].text };
}

/* The note follows the cursor, since the keyboard brings up no tooltip. */
static void
update_bar(TachoFlameView *self)
{
  const TachoFlame *flame = tacho_flame_graph_get_flame(self->graph);
  const bool has_graph = shows_page(self, "graph") && flame->tree != NULL;
  g_autofree char *note = g_strdup(self->summary != NULL ? self->summary : "");
  if (has_graph && flame->cursor != 0) {
    const uint64_t total = flame->tree->nodes[flame->cursor].total;
    g_autofree char *amount = tacho_flame_graph_dup_amount(self->graph, total);
    g_autofree char *share = tacho_flame_dup_share(flame, flame->cursor, total);
    g_free(note);
    note = g_strjoin(" · ", amount, share, tacho_flame_name(flame, flame->cursor, true), NULL);
    if (flame->tree->totals_before != NULL) {
      g_autofree char *plain = note;
      note = g_strjoin(" · ", tacho_flame_format_change(flame, flame->cursor).text, plain, NULL);
    }
  }
  gtk_label_set_text(self->note, note);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->note), self->summary);
  gtk_widget_set_sensitive(self->zoom_all, has_graph && flame->zoom != 0);
  gtk_widget_set_sensitive(self->to_lines, get_chosen_function(self).name != NULL);
  gtk_widget_set_sensitive(self->export_buttons, shows_page(self, "table"));
  gtk_widget_set_visible(GTK_WIDGET(self->matched), has_graph && flame->search != NULL);
  if (!has_graph)
    return;
  const TachoText share = tacho_format_percent(tacho_flame_get_percent(flame, tacho_flame_match_zoom(flame)));
  /* Translators: the share of the samples, such as “12%”, that have the search text in their call stack. */
  g_autofree char *matched = g_strdup_printf(_("%s matched"), share.text);
  gtk_label_set_text(self->matched, flame->matched > 0 ? matched : _("No match"));
}

/* Takes the summary. */
static void
show_page(TachoFlameView *self, const char *name, char *summary)
{
  g_free(self->summary);
  self->summary = summary;
  gtk_widget_set_visible(self->progress, FALSE);
  gtk_widget_set_visible(self->retry, FALSE);
  gtk_stack_set_visible_child_name(self->pages, name);
  update_bar(self);
}

static void
show_message(TachoFlameView *self, const char *text)
{
  gtk_label_set_text(self->message, text);
  gtk_label_set_text(self->baseline_note, "");
  show_page(self, "message", NULL);
}

static char *
dup_summary(TachoFlameView *self, const TachoProfileResult *answer)
{
  const TachoWeight weight = get_weight(self);
  g_autofree char *total = tacho_weight_dup_amount(get_trace(self), weight, answer->total);
  g_autofree char *samples =
      tacho_weight_dup_amount(get_trace(self), (TachoWeight){ .counts_samples = true }, answer->samples);
  const char *remarks = answer->report != NULL ? answer->report->remark : answer->remarks;
  return weight.counts_samples ? g_strjoin(" · ", samples, remarks, NULL)
                               : g_strjoin(" · ", total, samples, remarks, NULL);
}

static void
on_answered(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoFlameView) self = user_data;
  g_autoptr(TachoProfileResult) answer = tacho_profile_run_finish(result);
  if (answer == NULL)
    return;
  tacho_debounced_task_end(&self->debounced);
  if (answer->before_symbols != NULL)
    self->before_symbols = g_steal_pointer(&answer->before_symbols);
  const bool has_lost_function = self->has_new_symbols && self->function != NULL && answer->report != NULL &&
                                 tacho_report_count_rows(answer->report) == 0;
  self->has_new_symbols = false;
  if (has_lost_function) {
    show_all_lines(self);
  } else if (answer->total == 0) {
    g_autofree char *text = g_strjoin(
        "\n", answer->samples > 0 ? _("This counter did not rise in the samples here") : _("No samples here"),
        answer->remarks, NULL);
    show_message(self, text);
  } else if (answer->report != NULL) {
    tacho_report_table_show(self->table, answer->report,
                            self->function != NULL ? _("No sample here is in this function’s own code")
                                                   : _("No sample here has a call stack"));
    show_page(self, "table", dup_summary(self, answer));
  } else {
    tacho_flame_graph_set_tree(self->graph, g_steal_pointer(&answer->tree), get_trace(self),
                               get_weight(self));
    gtk_label_set_text(
        self->baseline_note,
        answer->of_baseline != NULL
            ? answer->of_baseline
            : _("Open a second trace to compare with. Or select a range, keep it, and select another."));
    show_page(self, "graph", dup_summary(self, answer));
  }
}

static void
show_progress(gpointer view)
{
  TachoFlameView *self = view;
  const char *reading =
      tacho_symbol_source_is_downloading(self->source) ? _("Downloading symbols…") : _("Reading symbols…");
  show_message(self, tacho_symbol_source_peek(self->source) == NULL ? reading : _("Working…"));
  gtk_widget_set_visible(self->progress, TRUE);
}

static bool
can_ask(TachoFlameView *self)
{
  return self->view != NULL && self->weights->len > 0 && gtk_widget_get_visible(GTK_WIDGET(self)) &&
         !self->is_filling;
}

/* False without one. */
static bool
get_baseline(TachoFlameView *self, TachoScope *before)
{
  TachoSpecBindings *bindings;
  return wants_differences(self) && tacho_compare_options_get(self->baseline, before, &bindings);
}

static void
ask_with_symbols(TachoFlameView *self, GCancellable *work)
{
  TachoProfileRequest question = {
    .scope = tacho_timeline_get_scope(tacho_timeline_view_get_timeline(self->view)),
    .weight = get_weight(self),
    .symbols = tacho_symbol_source_peek(self->source),
    .form = get_form(self),
    .function = self->function,
    .module = self->module,
    .before_symbols = self->before_symbols,
    .folders = tacho_symbol_source_get_folders(self->source),
  };
  if (get_baseline(self, &question.before) && question.before.trace == question.scope.trace) {
    question.before.threads = question.scope.threads;
    question.before_symbols = question.symbols;
  }
  tacho_profile_run_async(&question, work, on_answered, g_object_ref(self));
}

static void
ask(gpointer view)
{
  TachoFlameView *self = view;
  tacho_debounced_task_end(&self->debounced);
  if (!can_ask(self))
    return;
  GCancellable *work = tacho_debounced_task_begin(&self->debounced, show_progress, self);
  if (tacho_symbol_source_peek(self->source) != NULL)
    ask_with_symbols(self, work);
  else
    tacho_symbol_source_start(self->source);
}

void
tacho_flame_view_update(TachoFlameView *self)
{
  g_return_if_fail(TACHO_IS_FLAME_VIEW(self));
  tacho_debounced_task_end(&self->debounced);
  if (can_ask(self))
    tacho_debounced_task_put_off(&self->debounced, ask, self);
  else if (!shows_page(self, "empty"))
    show_message(self, "");
}

static void
forget_symbols(TachoFlameView *self)
{
  tacho_debounced_task_end(&self->debounced);
  tacho_symbol_source_set_trace(self->source, NULL);
  g_clear_pointer(&self->before_symbols, tacho_symbols_unref);
}

void
tacho_flame_view_set_view(TachoFlameView *self, TachoTimelineView *view_or_null)
{
  g_return_if_fail(TACHO_IS_FLAME_VIEW(self));
  forget_symbols(self);
  show_message(self, "");
  tacho_flame_graph_set_tree(self->graph, NULL, NULL, (TachoWeight){ 0 });
  tacho_report_table_show(self->table, NULL, "");
  g_clear_pointer(&self->weights, g_array_unref);
  self->view = NULL;
  tacho_compare_options_reset(self->baseline,
                              view_or_null != NULL ? tacho_timeline_view_get_timeline(view_or_null) : NULL);
  self->view = view_or_null;
  if (self->view == NULL)
    return;

  tacho_symbol_source_set_trace(self->source, get_trace(self));
  self->weights = tacho_weights_list_distinct(get_trace(self));
  self->is_filling = true;
  gtk_string_list_splice(self->weight_names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->weight_names)),
                         NULL);
  for (guint i = 0; i < self->weights->len; i++)
    gtk_string_list_take(self->weight_names, tacho_weight_dup_title(get_trace(self), self->weights, i));
  gtk_drop_down_set_selected(self->weight, 0);
  self->is_filling = false;
  gtk_widget_set_visible(GTK_WIDGET(self->weight), self->weights->len > 1);
  ask(self);
}

static void
on_search_changed(TachoFlameView *self)
{
  tacho_flame_graph_set_search(self->graph, gtk_editable_get_text(self->search));
  tacho_report_table_set_filter(self->table, gtk_editable_get_text(self->search));
  if (tacho_flame_graph_get_flame(self->graph)->matched > 0)
    tacho_flame_graph_move(self->graph, TACHO_FLAME_FIRST_MATCH);
  update_bar(self);
}

static void
on_next_match(TachoFlameView *self)
{
  tacho_flame_graph_move(self->graph, TACHO_FLAME_NEXT_MATCH);
}

static void
on_previous_match(TachoFlameView *self)
{
  tacho_flame_graph_move(self->graph, TACHO_FLAME_PREVIOUS_MATCH);
}

static void
on_stop_search(TachoFlameView *self)
{
  gtk_editable_set_text(self->search, "");
  if (shows_page(self, "graph"))
    gtk_widget_grab_focus(GTK_WIDGET(self->graph));
}

static void
on_zoom_all(TachoFlameView *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->graph));
  tacho_flame_graph_move(self->graph, TACHO_FLAME_ZOOM_ALL);
}

static void
follow_form(TachoFlameView *self)
{
  gtk_widget_set_visible(self->zoom_all, wants_graph(self));
  gtk_widget_set_visible(self->to_lines, get_form(self) != TACHO_STACKS_AS_LINES);
  gtk_widget_set_visible(self->all_lines, self->function != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->differences), wants_graph(self));
  gtk_widget_set_visible(self->export_buttons, !wants_graph(self));
  gtk_widget_set_visible(self->baseline_bar, wants_differences(self));
  ask(self);
}

static void
set_function(TachoFlameView *self, TachoFunction function)
{
  g_free(self->function);
  g_free(self->module);
  self->function = g_strdup(function.name);
  self->module = g_strdup(function.module);
}

static void
on_form_chosen(TachoFlameView *self, GtkToggleButton *button)
{
  if (!gtk_toggle_button_get_active(button))
    return;
  if (button != self->as_lines)
    set_function(self, (TachoFunction){ 0 });
  follow_form(self);
}

static void
show_lines(TachoFlameView *self)
{
  const TachoFunction function = get_chosen_function(self);
  if (function.name == NULL)
    return;
  set_function(self, function);
  /* What had the focus is about to go. */
  gtk_widget_grab_focus(GTK_WIDGET(self->as_lines));
  gtk_editable_set_text(self->search, "");
  if (gtk_toggle_button_get_active(self->as_lines))
    follow_form(self);
  else
    gtk_toggle_button_set_active(self->as_lines, TRUE);
}

static gboolean
on_lines_key(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  show_lines(TACHO_FLAME_VIEW(widget));
  return TRUE;
}

static void
show_all_lines(TachoFlameView *self)
{
  set_function(self, (TachoFunction){ 0 });
  follow_form(self);
}

static void
on_all_lines(TachoFlameView *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->as_lines));
  show_all_lines(self);
}

static void
on_baseline_changed(TachoFlameView *self)
{
  g_clear_pointer(&self->before_symbols, tacho_symbols_unref);
  if (wants_differences(self))
    tacho_flame_view_update(self);
}

static void
on_cancel(TachoFlameView *self)
{
  tacho_debounced_task_end(&self->debounced);
  tacho_symbol_source_cancel(self->source);
  show_message(self, _("Cancelled"));
  gtk_widget_set_visible(self->retry, TRUE);
}

static void
on_symbols_changed(TachoFlameView *self)
{
  self->has_new_symbols = true;
  g_clear_pointer(&self->before_symbols, tacho_symbols_unref);
  ask(self);
}

static void
on_add_folder(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tacho_symbol_source_choose_folder(TACHO_FLAME_VIEW(widget)->source);
}

static void
on_download(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TachoFlameView *self = TACHO_FLAME_VIEW(widget);
  TachoScope before = { 0 };
  if (!can_ask(self))
    return;
  get_baseline(self, &before);
  tacho_symbol_source_download(self->source, before.trace);
}

static void
on_copy(TachoFlameView *self)
{
  tacho_export_table_to_clipboard(self->table);
}

static void
on_save(TachoFlameView *self)
{
  tacho_export_table_to_file(self->table, self->documents,
                             get_form(self) == TACHO_STACKS_AS_LINES ? "lines.csv" : "functions.csv");
}

static gboolean
on_copy_key(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TachoFlameView *self = TACHO_FLAME_VIEW(widget);
  const TachoFlame *flame = tacho_flame_graph_get_flame(self->graph);
  if (shows_page(self, "table"))
    on_copy(self);
  else if (shows_page(self, "graph"))
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), tacho_flame_name(flame, flame->cursor, false));
  return TRUE;
}

static gboolean
on_search_key(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TACHO_FLAME_VIEW(widget)->search));
}

static void
tacho_flame_view_dispose(GObject *object)
{
  TachoFlameView *self = TACHO_FLAME_VIEW(object);
  forget_symbols(self);
  self->is_filling = true;
  G_OBJECT_CLASS(tacho_flame_view_parent_class)->dispose(object);
}

static void
tacho_flame_view_finalize(GObject *object)
{
  TachoFlameView *self = TACHO_FLAME_VIEW(object);
  g_clear_pointer(&self->weights, g_array_unref);
  g_object_unref(self->source);
  g_free(self->summary);
  g_free(self->function);
  g_free(self->module);
  G_OBJECT_CLASS(tacho_flame_view_parent_class)->finalize(object);
}

static void
tacho_flame_view_class_init(TachoFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "documents", G_TYPE_LIST_MODEL, offsetof(TachoFlameView, documents));
  G_OBJECT_CLASS(klass)->dispose = tacho_flame_view_dispose;
  G_OBJECT_CLASS(klass)->finalize = tacho_flame_view_finalize;
  gtk_widget_class_add_binding(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, on_copy_key, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_slash, 0, on_search_key, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_l, 0, on_lines_key, NULL);
  gtk_widget_class_install_action(widget_class, "stacks.add-folder", NULL, on_add_folder);
  gtk_widget_class_install_action(widget_class, "stacks.download", NULL, on_download);
  g_type_ensure(TACHO_TYPE_CALL_TABLE);
  g_type_ensure(TACHO_TYPE_COMPARE_OPTIONS);
  g_type_ensure(TACHO_TYPE_FLAME_GRAPH);
  g_type_ensure(TACHO_TYPE_REPORT_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/analysis/flame-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, weight);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, weight_names);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, inverted);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, as_table);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, as_lines);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, zoom_all);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, to_lines);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, all_lines);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, differences);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, baseline_bar);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, baseline);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, baseline_note);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, note);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, progress);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, matched);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, search);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, export_buttons);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, pages);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, message);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, retry);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, graph);
  gtk_widget_class_bind_template_child(widget_class, TachoFlameView, table);
  gtk_widget_class_bind_template_callback(widget_class, tacho_call_table_follow);
  gtk_widget_class_bind_template_callback(widget_class, ask);
  gtk_widget_class_bind_template_callback(widget_class, update_bar);
  gtk_widget_class_bind_template_callback(widget_class, on_form_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_zoom_all);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_next_match);
  gtk_widget_class_bind_template_callback(widget_class, on_previous_match);
  gtk_widget_class_bind_template_callback(widget_class, on_stop_search);
  gtk_widget_class_bind_template_callback(widget_class, on_cancel);
  gtk_widget_class_bind_template_callback(widget_class, follow_form);
  gtk_widget_class_bind_template_callback(widget_class, show_lines);
  gtk_widget_class_bind_template_callback(widget_class, on_all_lines);
  gtk_widget_class_bind_template_callback(widget_class, on_baseline_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_copy);
  gtk_widget_class_bind_template_callback(widget_class, on_save);
}

static void
tacho_flame_view_init(TachoFlameView *self)
{
  self->source = tacho_symbol_source_new(GTK_WIDGET(self));
  g_signal_connect_object(self->source, "changed", G_CALLBACK(on_symbols_changed), self, G_CONNECT_SWAPPED);
  gtk_widget_init_template(GTK_WIDGET(self));
}
