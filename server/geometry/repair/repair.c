/* A component with only small holes may still be a container, such as a jar with a pinhole. The scene shows that by
 * starting something inside it. Such a component is *hollow*: it keeps its given faces, as a shell. */
#include "geometry/repair/repair.h"

#include "geometry/mesh/mesh_internal.h"
#include "geometry/mesh/raycast.h"
#include "geometry/repair/closing.h"

/* Making one component hollow may turn a cavity inside it into an interior, which must then be tested in another round.
 * This limit bounds the time. */
enum { MOST_ROUNDS = 8 };

/* A bounding box, m. */
typedef struct {
    double low[3], high[3];
} extent;

/* The scratch of install_components. */
typedef struct {
    mesh *self;
    const open_mesh *open;
    const capped_set *capped;
    int first_component;    /* the mesh's number for the first capped component */
    face_list closed_faces; /* of the components that needed no repair */
    /* By capped component. */
    extent *extents; /* grown by its crack width */
    bool *is_hollow;
} installation;

static extent extent_none(void) { return (extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}; }

static void extent_add(extent *whole, const double point[3], double margin) {
    for (int axis = 0; axis < 3; axis++) {
        whole->low[axis] = fmin(whole->low[axis], point[axis] - margin);
        whole->high[axis] = fmax(whole->high[axis], point[axis] + margin);
    }
}

static bool extent_holds(const extent *outer, const extent *inner) {
    for (int axis = 0; axis < 3; axis++)
        if (inner->low[axis] < outer->low[axis] || inner->high[axis] > outer->high[axis]) return false;
    return true;
}

/* Rebuilds the mesh from the faces that were closed already, those that stay in the shell, and those of the capped
 * components that are not hollow. */
static bool assemble(const installation *work) {
    const capped_set *capped = work->capped;
    face_list *list = &work->self->faces.list;
    bool done = true;
    list->count = 0;
    for (int i = 0; done && i < work->closed_faces.count; i++) done = list_push(list, work->closed_faces.at[i]);
    for (int i = 0; done && i < work->open->given_count; i++)
        if (capped->component_of_face[i] == NOT_CAPPED || work->is_hollow[capped->component_of_face[i]])
            done = list_push(list, work->open->faces.list.at[i]);
    for (int index = 0; index < capped->components.count; index++) {
        const capped_component *one = &capped->components.at[index];
        for (int i = 0; done && !work->is_hollow[index] && i < one->face_count; i++) {
            indexed_face face = capped->geometry.faces.list.at[one->first_face + i];
            face.component = work->first_component + index;
            done = list_push(list, face);
        }
    }
    return done && mesh_rebuild(work->self);
}

/* ---- Hollow components ---- */

/* Tests whether a set of points is inside a capped component: each is enclosed by it or is within a crack's width of a
 * face, and some enclosed one is in the interior, not in a cavity. If so, returns such a point that is in as few other
 * components as any. Otherwise NULL. */
static const double *find_point_inside(const installation *work, int index, const mesh_point_set *set) {
    const mesh *self = work->self;
    const double *found = NULL, width = work->capped->components.at[index].crack_width;
    int least = INT32_MAX;
    for (const double *point = set->points; point < set->points + 3 * set->count; point += 3) {
        double nearest[3];
        if (!raycast_component_encloses(self->tree, &self->faces, work->first_component + index, point)) {
            if (mesh_nearest(self, point, width, nearest) >= width) return NULL;
            continue;
        }
        const int winding = raycast_signed_winding(self->tree, &self->faces, self->components.at, point);
        if (winding > 0 && winding < least) least = winding, found = point;
    }
    return found;
}

/* Marks as hollow each capped component that the set is inside, unless it is a cavity, and records a point in it. */
static bool mark_hollow_around(installation *work, const mesh_point_set *set) {
    mesh *self = work->self;
    extent around_set = extent_none();
    for (int i = 0; i < set->count; i++) extent_add(&around_set, set->points + 3 * i, 0);
    for (int i = 0; i < work->capped->components.count; i++) {
        if (work->is_hollow[i] || self->components.at[work->first_component + i].sign < 0 ||
            !extent_holds(&work->extents[i], &around_set))
            continue;
        const double *point = find_point_inside(work, i, set);
        work->is_hollow[i] = point != NULL;
        for (int axis = 0; point && axis < 3; axis++)
            if (!list_push(&self->hollow_points, point[axis])) return false;
    }
    return true;
}

static bool find_hollow_components(installation *work, const mesh_repair_options *options) {
    mesh *self = work->self;
    self->depends_on_contents = true;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const int before = self->hollow_points.count;
        for (int i = 0; i < options->content_count; i++)
            if (!mark_hollow_around(work, &options->contents[i])) return false;
        if (self->hollow_points.count == before) break;
        if (!assemble(work)) return false;
    }
    return true;
}

/* ---- Putting the capped components into the mesh ---- */

/* Fills `closed_faces` and `extents`, and gives the mesh a closed component for each capped one. */
static bool begin_installation(installation *work) {
    mesh *self = work->self;
    const face_set *faces = &work->capped->geometry.faces;
    for (const indexed_face *face = self->faces.list.at; face < self->faces.list.at + self->faces.list.count; face++)
        if (face->component != SHELL_COMPONENT && !list_push(&work->closed_faces, *face)) return false;
    for (int index = 0; index < work->capped->components.count; index++) {
        const capped_component *one = &work->capped->components.at[index];
        work->extents[index] = extent_none();
        for (int i = 0; i < 3 * one->face_count; i++)
            extent_add(&work->extents[index], face_corner(faces, &faces->list.at[one->first_face + i / 3], i % 3),
                       one->crack_width);
        if (!list_push(&self->components,
                       ((closed_component){.volume = one->volume, .never_cavity = one->had_opening})))
            return false;
    }
    return true;
}

/* Records the widest cap, and grows the bounding box around any vertices that extruded caps have added. */
static void end_installation(const installation *work) {
    mesh *self = work->self;
    const face_set *faces = &self->faces;
    for (int i = 0; i < work->capped->components.count; i++) {
        const mesh_cap *cap = &work->capped->components.at[i].widest_cap;
        if (!work->is_hollow[i] && cap->width > self->widest_cap.width) self->widest_cap = *cap;
    }
    for (int i = 0; faces->vertex_count > self->given.vertex_count && i < 3 * faces->list.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double at = face_corner(faces, &faces->list.at[i / 3], i % 3)[axis];
            self->low[axis] = fmin(self->low[axis], at);
            self->high[axis] = fmax(self->high[axis], at);
        }
}

/* The mesh takes over the vertices of `capped`, which begin with a copy of its own. Those that `open` borrowed are
 * freed, so only its lists may be read from here on. */
static bool install_components(mesh *self, const open_mesh *open, capped_set *capped,
                               const mesh_repair_options *options) {
    ASSERT(capped->geometry.faces.vertex_count >= self->given.vertex_count);
    free((void *)self->given.vertices);
    self->given.vertices = self->faces.vertices = capped->geometry.coordinates.at;
    self->faces.vertex_count = capped->geometry.faces.vertex_count;
    capped->geometry.coordinates.at = NULL;
    installation work = {.self = self,
                         .open = open,
                         .capped = capped,
                         .first_component = self->components.count,
                         .extents = calloc(capped->components.count, sizeof *work.extents),
                         .is_hollow = calloc(capped->components.count, sizeof *work.is_hollow)};
    const bool done = work.extents && work.is_hollow && begin_installation(&work) && assemble(&work) &&
                      (options->close_all_holes || find_hollow_components(&work, options));
    if (done) end_installation(&work);
    list_free(&work.closed_faces);
    free(work.extents);
    free(work.is_hollow);
    return done;
}

bool mesh_repair(mesh *self, const mesh_repair_options *options) {
    if (!self->totals.has_shell) return true;
    ASSERT(self->faces.vertex_count == self->given.vertex_count && !self->depends_on_contents); /* the first repair */
    open_mesh open;
    capped_set capped = {0};
    const bool done = cracks_close(&self->faces, self->low, self->high, &open) &&
                      closing_cap_components(&open, options->box, options->close_all_holes, &capped) &&
                      (capped.components.count == 0 || install_components(self, &open, &capped, options));
    capped_set_free(&capped);
    open_mesh_free(&open);
    return done;
}

mesh_cap mesh_widest_cap(const mesh *self) { return self->widest_cap; }

void mesh_make_shell(mesh *self) {
    for (int i = 0; i < self->faces.list.count; i++) self->faces.list.at[i].component = SHELL_COMPONENT;
    self->components.count = 1;
    self->totals = (component_totals){.volume = 0, .has_shell = true};
}

bool mesh_hollow_points(const mesh *self, mesh_point_set *hollow_points) {
    *hollow_points = (mesh_point_set){self->hollow_points.at, self->hollow_points.count / 3};
    return self->depends_on_contents;
}
