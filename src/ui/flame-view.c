#include "ui/flame-view.h"

struct _TachoFlameView {
  AdwBin parent_instance;

  TachoTimelineView *view;
};

G_DEFINE_FINAL_TYPE(TachoFlameView, tacho_flame_view, ADW_TYPE_BIN)

void
tacho_flame_view_update(TachoFlameView *self)
{
}

void
tacho_flame_view_set_view(TachoFlameView *self, TachoTimelineView *view_or_null)
{
  self->view = view_or_null;
}

static void
tacho_flame_view_class_init(TachoFlameViewClass *klass)
{
}

static void
tacho_flame_view_init(TachoFlameView *self)
{
}
