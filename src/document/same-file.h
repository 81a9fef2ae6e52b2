/* Finds the open document of a file that may go by another name. It asks the disk, which may be slow. */
#pragma once

#include "document/document.h"

/* Among the `documents` as they are at the call. The result's source is `file`. */
void tacho_documents_find_file_async(GListModel *documents, GFile *file, GAsyncReadyCallback callback,
                                     gpointer user_data);
/* That document's own name for the file, or NULL. */
GFile *tacho_documents_find_file_finish(GAsyncResult *result);
