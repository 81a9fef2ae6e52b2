document_deps = [import_dep, target_dep, timeline_dep]

document_dep = declare_dependency(
  link_with: static_library(
    'tacho-document',
    'document.c',
    'run-files.c',
    'same-file.c',
    'view-store.c',
    c_args: strict_c_args,
    dependencies: document_deps,
  ),
  dependencies: document_deps,
)
