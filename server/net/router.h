/* From a request to its handler, in two steps, so that a refusal need not wait for the body. */
#ifndef NET_ROUTER_H
#define NET_ROUTER_H

#include "net/routes/routes.h"

/* Checks the request's head, and notes its route in it. False, with its answer, if it goes no further. */
bool router_accepts(const access_policy *policy, http_request *request, http_reply *refusal);

/* For a request that was accepted, once it has its body. */
http_reply router_answer(http_request *request);

#endif
