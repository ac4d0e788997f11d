/* The response to impacts: corrects the ends of the nodes' paths until collision detection finds none (Bridson, Fedkiw
 * and Anderson 2002). It goes in rounds, and the corrected paths are tested after each.
 *
 * The first rounds apply inelastic impulses, by Gauss-Seidel sweeps over the impacts. For one impact (contact.h):
 *
 *     e    =  least_move − n · Σ wᵢ Δxᵢ                           how far its row's move falls short, m
 *     Δxᵢ +=  n e (wᵢ / mᵢ) / Σ wⱼ² / mⱼ                          if e > 0, and as far as the walls allow
 *     vᵢ  +=  that change  x  max(e − separation, 0) / (e span)
 *
 * So only the part that would have gone through changes the velocities. The separation beyond that is a mere shift: as
 * a velocity, over an interval that has been halved again and again, it would fling the nodes.
 *
 * Impulses need not converge, so the later rounds use impact zones (zones.h), which must.
 *
 * Reads: the impacts, and the nodes' masses. Writes: the nodes' positions and velocities, the ends of their paths, pins
 * that yield, and the rigid solids' loads. The struct itself is scratch for an interval. */
#ifndef DYNAMICS_IMPACT_RESPONSE_H
#define DYNAMICS_IMPACT_RESPONSE_H

#include "dynamics/impact/zones.h"

/* Rounds of impulses before impact zones take over. Zones cannot bear a load, so they are a last resort; each round
 * costs a pass of the narrow phase. Tuned by eye. */
enum { IMPACT_IMPULSE_ROUNDS = 12 };

/* Start one zeroed. */
typedef struct {
    LIST(bool) is_corrected; /* by node: it was in an impact of the last round, or that round moved it */
    impact_zones zones;
} impact_response;

void impact_response_free(impact_response *response);

/* One round, counted from 0 in each interval. It fails if a rigid solid leaves a deformable one no room. */
drench_status impact_response_round(impact_response *response, int round, const impact_list *impacts,
                                    const impact_interval *interval, fault *why);

#endif
