ui_deps = [adwaita_dep, gtk_dep, import_dep, setup_dep, target_dep, timeline_dep]

# Pinned to the oldest supported versions, so that newer API is an error and later deprecations are not.
ui_c_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

ui_dep = declare_dependency(
  link_with: static_library(
    'tacho-ui',
    'application.c',
    'busy-thread-row.c',
    'choice-row.c',
    'config-window.c',
    'connect-popover.c',
    'counters-view.c',
    'details-panel.c',
    'editing.c',
    'export-view.c',
    'file-dialogs.c',
    'info-page.c',
    'live-panel.c',
    'load-strip.c',
    'record-page.c',
    'recording-view.c',
    'search-bar.c',
    'setup-form.c',
    'setup-pane.c',
    'spec-browser.c',
    'specs-view.c',
    'start-page.c',
    'tab-settings.c',
    'target-group.c',
    'timeline-keys.c',
    'timeline-pointer.c',
    'timeline-view.c',
    'trace-page.c',
    'track-actions.c',
    'window.c',
    c_args: strict_c_args + ui_c_args,
    dependencies: ui_deps,
    sources: ui_resources[1],
    include_directories: include_directories('../../resources'),
    link_with: static_library('tacho-resources', ui_resources, dependencies: gio_dep),
  ),
  dependencies: ui_deps,
)

app_sources = files('main.c')
