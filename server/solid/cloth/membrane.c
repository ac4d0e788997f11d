/* From a pattern and a material to triangles, and to masses under which no few of them set the substep. */
#include "base/list.h"
#include "math/median.h"
#include "math/point.h"
#include "solid/cloth/shell.h"

/* A sliver is as stiff as if it were just too high to be one, with threads along and across it. So is a speck. */
static const double LEAST_SIZE = 0.02;   /* of the typical height */
static const double SLIVER_SHEAR = 0.25; /* of `stretch`, where the cloth is not woven */

/* A vertex whose frequency squared is over this many times the median borrows mass from all the others, while that
 * comes to no more than this share of the cloth's. */
static const double TOO_QUICK = 1.5, MOST_BORROWED = 0.05;

/* A triangle in its own plane, with its longest side along x. */
typedef struct {
    double axes[2][3];
    double edges[2][2]; /* from corner 0 to corners 1 and 2, as shares of `size` */
    double size[2];     /* m: its length and height */
} flat_triangle;

static flat_triangle lay_flat(const triangle_measures *shape) {
    flat_triangle flat = {.size = {shape->lengths[shape->longest], shape->height}};
    for (int axis = 0; axis < 3; axis++) flat.axes[0][axis] = shape->sides[shape->longest][axis] / flat.size[0];
    point_cross(shape->normal, flat.axes[0], flat.axes[1]);
    double corners[3][2] = {{0}};
    int end = (shape->longest + 2) % 3;
    corners[end][0] = 1;
    corners[shape->longest][0] = -point_dot(shape->sides[end], flat.axes[0]) / flat.size[0];
    corners[shape->longest][1] = 1;
    for (int edge = 0; edge < 2; edge++)
        for (int axis = 0; axis < 2; axis++) flat.edges[edge][axis] = corners[edge + 1][axis] - corners[0][axis];
    return flat;
}

/* `direction` is a unit vector in the plane, and `size` is what the triangle is taken to have. */
static void set_thread(membrane_block *block, int lane, int thread, const flat_triangle *flat, const double size[2],
                       const double direction[2]) {
    double x = direction[0] / size[0], y = direction[1] / size[1];
    double determinant = flat->edges[0][0] * flat->edges[1][1] - flat->edges[0][1] * flat->edges[1][0];
    block->threads[thread][0][lane] = (float)((x * flat->edges[1][1] - y * flat->edges[1][0]) / determinant);
    block->threads[thread][1][lane] = (float)((y * flat->edges[0][0] - x * flat->edges[0][1]) / determinant);
}

static bool weave_directions(const cloth_mesh_triangle *triangle, const flat_triangle *flat, double directions[2][2]) {
    for (int thread = 0; thread < 2 && triangle->woven; thread++) {
        const float *given = triangle->threads[thread];
        const double way[3] = {given[0], given[1], given[2]};
        double x = point_dot(way, flat->axes[0]), y = point_dot(way, flat->axes[1]), length = sqrt(x * x + y * y);
        if (length < 0.9) return false; /* sewing has turned the triangle out of its given plane */
        directions[thread][0] = x / length;
        directions[thread][1] = y / length;
    }
    return triangle->woven && fabs(directions[0][0] * directions[1][1] - directions[0][1] * directions[1][0]) > 0.1;
}

/* Shear lets woven cloth stretch on the bias, so a sliver's first thread is softer the further it is from the weave. */
static double bias_softness(const double thread[2], double shear) {
    double bias = thread[0] * thread[0] * thread[1] * thread[1];
    return fmax(shear, 1e-3) / (fmax(shear, 1e-3) * (1 - 2 * bias) + bias);
}

static void set_triangle(const shell *model, const cloth_def *def, int index) {
    const cloth_mesh_triangle *triangle = &model->pattern->triangles[index];
    const double scale = 1 / (1 + def->prestrain), typical = scale * model->pattern->height;
    triangle_measures shape = cloth_mesh_measure((const double(*)[3])model->pattern->points, triangle->corners, scale);
    flat_triangle flat = lay_flat(&shape);
    double least_height = shell_sliver_height(flat.size[0], typical);
    const double size[2] = {fmax(flat.size[0], LEAST_SIZE * typical),
                            fmax(flat.size[1], fmax(least_height, LEAST_SIZE * typical))};
    double weave_ways[2][2], area = size[0] * size[1] / 2, gauge = shape.area / area;
    bool woven = weave_directions(triangle, &flat, weave_ways), sliver = size[1] > flat.size[1];
    double shear = woven ? def->material.shear / def->material.stretch : sliver ? SLIVER_SHEAR : 0, slant = 0;
    double plain_ways[2][2] = {{1, 0}, {0, 1}}, (*ways)[2] = woven && !sliver ? weave_ways : plain_ways;
    if (woven && sliver) gauge *= fmin(bias_softness(weave_ways[0], shear), 1);
    membrane_block *block = &model->membranes[index / LANES];
    int lane = index % LANES;
    for (int i = 0; i < 2; i++) {
        set_thread(block, lane, i, &flat, size, ways[i]);
        block->rest[i][lane] = (float)(flat.size[i] / size[i]);
        slant += ways[0][i] * ways[1][i];
    }
    for (int corner = 0; corner < 3; corner++) {
        block->corners[corner][lane] = triangle->corners[corner];
        if (index < model->pattern->triangle_count) model->area[triangle->corners[corner]] += (float)(shape.area / 3);
    }
    block->gauge[lane] = sliver ? (float)sqrt(gauge) : 1;
    block->woven[lane] = woven || sliver ? -1 : 0;
    block->slant[lane] = (float)slant;
    block->shear[lane] = (float)(shear / (1 - slant * slant));
    block->stiffness[lane] = (float)(def->material.stretch * area);
}

/* membrane_firmness, at rest. */
static double rest_firmness(const membrane_block *block, int lane) {
    return 1 + 2 * block->shear[lane] * (1 - block->slant[lane] * block->slant[lane]);
}

/* N/m. However it is deformed, a triangle is no stiffer than a Laplacian along its threads; and that is no stiffer
 * than its own diagonal, times the largest eigenvalue of its corners' unit gradients. */
static void add_stiffness(const membrane_block *block, int lane, double *by_vertex) {
    double squares[3], difference = 0, product = 0;
    for (int corner = 0; corner < 3; corner++) {
        double gradient[2];
        for (int i = 0; i < 2; i++)
            gradient[i] = corner > 0 ? block->threads[i][corner - 1][lane]
                                     : -block->threads[i][0][lane] - block->threads[i][1][lane];
        squares[corner] = gradient[0] * gradient[0] + gradient[1] * gradient[1];
        difference += (gradient[0] * gradient[0] - gradient[1] * gradient[1]) / (2 * squares[corner]);
        product += gradient[0] * gradient[1] / squares[corner];
    }
    double largest = 1.5 + sqrt(difference * difference + product * product);
    for (int corner = 0; corner < 3; corner++)
        by_vertex[block->corners[corner][lane]] +=
            largest * squares[corner] * block->stiffness[lane] * rest_firmness(block, lane);
}

/* The square of the lowest frequency that all vertices can be brought down to. `vertices` are that square and mass, in
 * order. */
static double affordable_square(const weighted *vertices, int count, double median, double total_mass) {
    double least = TOO_QUICK * median, stiffness = 0, mass = MOST_BORROWED * total_mass;
    double square = 0;
    for (int i = count - 1; i >= 0 && vertices[i].value > square; i--) {
        stiffness += vertices[i].value * vertices[i].weight;
        mass += vertices[i].weight;
        square = stiffness / mass;
    }
    return fmax(square, least);
}

static bool share_mass(const shell *model, double density, const double *stiffness, weighted *vertices) {
    int count = model->pattern->vertex_count;
    double total = 0, raised = 0;
    for (int vertex = 0; vertex < count; vertex++) {
        double mass = density * model->area[vertex];
        vertices[vertex] = (weighted){stiffness[vertex] / mass, mass};
        total += mass;
    }
    double median;
    if (!weighted_median(vertices, count, &median)) return false;
    double square = affordable_square(vertices, count, median, total);
    for (int vertex = 0; vertex < count; vertex++)
        raised += model->mass[vertex] = (float)fmax(density * model->area[vertex], stiffness[vertex] / square);
    for (int vertex = 0; vertex < count; vertex++) model->mass[vertex] *= (float)(total / raised);
    return true;
}

static void set_pace(shell *model, int index, const double *stiffness) {
    membrane_block *block = &model->membranes[index / LANES];
    int lane = index % LANES;
    double square = 0;
    for (int corner = 0; corner < 3; corner++)
        square = fmax(square, stiffness[block->corners[corner][lane]] / model->mass[block->corners[corner][lane]]);
    block->pace[lane] = (float)(square / rest_firmness(block, lane));
    model->rest_stretching = float_max(model->rest_stretching, (float)square);
}

bool membrane_lay_out(shell *model, const cloth_def *def) {
    const cloth_mesh *pattern = model->pattern;
    int count = pattern->triangle_count + pattern->tie_count;
    model->membrane_count = pool_chunks(count, LANES);
    model->membranes = memory_allocate((size_t)model->membrane_count, sizeof *model->membranes);
    double *stiffness = memory_allocate((size_t)pattern->vertex_count, sizeof *stiffness);
    weighted *vertices = memory_allocate((size_t)pattern->vertex_count, sizeof *vertices);
    bool made = model->membranes && stiffness && vertices;
    if (made) model->membranes[model->membrane_count - 1].woven = wide_mask(ALL_LANES);
    for (int index = 0; made && index < count; index++) {
        set_triangle(model, def, index);
        add_stiffness(&model->membranes[index / LANES], index % LANES, stiffness);
        made = !host_has_stopped_at(index);
    }
    made = made && share_mass(model, def->material.density, stiffness, vertices);
    for (int index = 0; made && index < count; index++) set_pace(model, index, stiffness);
    memory_free(stiffness);
    memory_free(vertices);
    return made;
}
