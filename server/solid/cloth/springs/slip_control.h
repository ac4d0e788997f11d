/* The choice of the slip time τ (threads.h). A longer one gives longer substeps, and lets nodes slip further.
 *
 * τ has a *ceiling*: the longest that is useful (frequency.h), and that keeps the slip within its bounds. The threads
 * are solved while that pays for itself. Otherwise τ is 0, and they are explicit.
 *
 * Shortening τ under load stiffens the threads, which does work. If τ followed every swing of a load it would pump that
 * swing. So the ceiling drops at once and recovers slowly, and τ stays put while it is a little under it. */
#ifndef SOLID_CLOTH_SPRINGS_SLIP_CONTROL_H
#define SOLID_CLOTH_SPRINGS_SLIP_CONTROL_H

#include "solid/cloth/springs/frequency.h"

typedef struct {
    /* ---- Constants ---- */
    float greatest_slip; /* m: the bound at any one node */
    float spare_energy;  /* J/kg: that slip may hold in any case */
    float taut_energy;   /* J/kg: of the threads, in the shape as given */
    float longest;       /* s: the most τ that the frame rate and a blow allow */
    float recovery_time; /* s: in which the ceiling grows by a factor of e */

    /* ---- Warm start ---- */
    float ceiling; /* s; 0 until slip_control_begin */
} slip_control;

/* `blow` is the greatest load that may come without warning,
 * over the dry mass, in m/s². The ceiling is left as it is. */
void slip_control_set_constants(slip_control *control, const spring_grid *grid, const thread_solver *threads,
                                double frame_seconds, double blow);

static inline bool slip_control_has_begun(const slip_control *control) { return control->ceiling > 0; }

/* The `terms` of these functions are without the strain limit's stiffening, which comes and goes too quickly. */

/* Returns the first τ. Only the survey's speed counts: positions that were stored may have slipped already, and would
 * show great tensions if the threads were explicit. */
float slip_control_begin(slip_control *control, const sheet_frequencies *terms, const thread_survey *found);

/* Lowers the ceiling to what a survey allows. */
void slip_control_take_survey(slip_control *control, const thread_survey *found);

/* s: the τ at which explicit threads should start to be solved, or 0 if they should not. */
float slip_control_entry(const slip_control *control, const sheet_frequencies *terms);

/* After each substep of this length: returns the next τ, which stays 0 if it is. */
float slip_control_advance(slip_control *control, const sheet_frequencies *terms, float slip_time, float substep);

#endif
