executable('measure-frames', 'measure-frames.c', dependencies: [import_dep, timeline_dep])
