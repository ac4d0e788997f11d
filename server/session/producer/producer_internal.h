/* What the files behind session/producer/producer.h share. None of these records anything. */
#ifndef SESSION_PRODUCER_PRODUCER_INTERNAL_H
#define SESSION_PRODUCER_PRODUCER_INTERNAL_H

#include "session/producer/producer.h"

/* Takes over `next`. */
drench_status producer_change_scene(producer *self, scene *next, fault *why);

drench_status producer_advance_world(producer *self, fault *why);

/* The world's present frame, with the tensors that the recording keeps. The caller releases *out. */
drench_status producer_capture(const producer *self, frame **out, fault *why);

#endif
