/* A random scene while it is being written. One recipe serves 2D and 3D: things are drawn in x and y, and in 3D they
 * are given a depth. Lengths are in the draft's unit, in which the room is 0.5 wide and high, and 0.25 deep. */
#ifndef SUPPORT_RANDOM_DRAFT_H
#define SUPPORT_RANDOM_DRAFT_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#define DRAFT_SIDE 0.5
#define DRAFT_DEPTH 0.25

typedef struct {
    cJSON *root;
    uint64_t stream;
    bool flat, dry;
    double unit;  /* m */
    double cell;  /* m: a power of two, so that tensors hold the engine's positions unrounded */
    double speed; /* m/s: the most that the recipe expects of anything */
    int names;
    int columns, rows; /* of the latest cloth's vertices */
} draft;

/* The order in which C evaluates arguments is not fixed, so make one draw in a statement. */
double draft_between(draft *plan, double low, double high);
double draft_scale(draft *plan, double low, double high); /* even in the logarithm */
bool draft_chance(draft *plan, double share);

/* The object under a key, which is made if there is none. */
cJSON *draft_part(cJSON *parent, const char *key);

/* Gives the scene's JSON, which the caller frees, and frees the draft. */
char *draft_finish(draft *plan);

/* A place or a way. In 2D, z is left out. */
void draft_vector(const draft *plan, cJSON *parent, const char *key, double x, double y, double z);

/* Each of these adds a thing with that shape to a group, such as "fills", and returns it. A box or rod goes from the
 * front wall to the back one, and the rest are halfway between. */
cJSON *draft_box(draft *plan, const char *group, double left, double bottom, double right, double top);
cJSON *draft_ball(draft *plan, const char *group, double x, double y, double radius);
cJSON *draft_rod(draft *plan, const char *group, double x, double y, double radius);

/* A spike, a rod, a ball or a box, which may be very thin, with its top at this point. */
cJSON *draft_obstacle(draft *plan, double x, double top);

/* Adds a key to a motion. `turn` is in degrees about z. */
cJSON *draft_key(const draft *plan, cJSON *thing, double time, double x, double y, double turn);

/* ---- Cloth. Its material and fineness are drawn at random. ---- */

typedef struct {
    double x, y;    /* m: where it starts */
    double heading; /* radians from +x */
    double length;  /* m */
    double curl;    /* radians that it turns through, evenly */
    int folds;      /* times that it doubles back, each to the left of its first heading */
    double gap;     /* m between folded layers */
    bool spans;     /* from the front wall to the back one */
} draft_course;

cJSON *draft_cloth(draft *plan, draft_course course);

/* A closed mesh, or in 2D a ring whose ends nearly meet, at the top. Returns the radius that is clear inside it. */
double draft_bag(draft *plan, double x, double y, double radius, cJSON **cloth);

/* A closed ball or ring, with 4 x `cuts` edges round it. The caller gives it a material. DRAFT_CORNER pins one vertex.
 */
cJSON *draft_balloon(draft *plan, double x, double y, double radius, int cuts);

typedef enum { DRAFT_STRIP, DRAFT_SHEET, DRAFT_WOVEN_MESH, DRAFT_PLAIN_MESH } draft_kind;

/* A flat rectangle with the sides u and v, or a strip along u. The caller gives it a material. */
cJSON *draft_panel(draft *plan, draft_kind kind, const double corner[3], const double u[3], const double v[3],
                   int columns, int rows);

typedef enum {
    DRAFT_START = 1,
    DRAFT_END = 2,
    DRAFT_ENDS = 3,
    DRAFT_BORDER = 4,
    DRAFT_ALL = 8,
    DRAFT_CORNER = 16
} draft_hold;

/* Pins the latest cloth from draft_cloth or draft_panel, and returns the pin. */
cJSON *draft_pin(draft *plan, cJSON *cloth, draft_hold hold);

#endif
