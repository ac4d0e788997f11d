/* A producer that is driven by a test, with no session round it. */
#ifndef SUPPORT_PRODUCING_H
#define SUPPORT_PRODUCING_H

#include "session/producer/producer.h"

/* Makes a frame, queues it, and takes a checkpoint if one is due. The caller releases *out. */
static inline drench_status producing_next(producer *self, frame **out, fault *why) {
    drench_status status = producer_make_frame(self, out, why);
    if (status == DRENCH_OK) status = producer_queue_frame(self, *out, why);
    return status == DRENCH_OK ? producer_checkpoint_if_due(self, why) : status;
}

#endif
