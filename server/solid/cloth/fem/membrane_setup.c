/* From a mesh and a material to the membrane's constants, and to masses under which no few nodes set the substep. */
#include "math/median.h"
#include "math/point.h"
#include "solid/cloth/fem/membrane.h"
#include "solid/cloth/fem/rest_shape.h"

/* A triangle is taken to be at least this long and high, as a share of the typical height. Tuned by eye: more saves
 * substeps, and softens tiny triangles. */
static const double LEAST_SIZE = 0.02;

/* G / k of a sliver in cloth that is not woven; and the least G / k from which a woven sliver's stiffness on the bias
 * is found. Both are tuned by eye: they trade slivers that give way against slivers that stiffen the cloth. */
static const double SLIVER_SHEAR = 0.25, LEAST_BIAS_SHEAR = 1e-3;

/* Welding may have turned a triangle out of its given plane. It stays woven if the threads keep this much of their
 * length in the new plane, and this sine of the angle between them. Both are tuned by eye. */
static const double LEAST_THREAD_PROJECTION = 0.9, LEAST_THREAD_SINE = 0.1;

/* Mass scaling: a node whose ω² is over the median takes mass from all the others, while that comes to no more than
 * this share of the cloth's. Tuned by eye: it trades substeps against a true spread of mass. */
static const double MAX_MOVED_MASS = 0.05;

/* ---- Elements ---- */

/* A triangle in its own plane, with its longest side along x. */
typedef struct {
    double axes[2][3];  /* x and y, in the scene */
    double edges[2][2]; /* from corner 0 to corners 1 and 2, as shares of `size` */
    double size[2];     /* m: its length and height */
} flat_triangle;

static flat_triangle lay_flat(const triangle_measures *shape) {
    flat_triangle flat = {.size = {shape->lengths[shape->longest], shape->height}};
    for (int axis = 0; axis < 3; axis++) flat.axes[0][axis] = shape->sides[shape->longest][axis] / flat.size[0];
    point_cross(shape->normal, flat.axes[0], flat.axes[1]);
    /* The longest side runs from (0, 0) to (1, 0), and the corner that faces it is at y = 1. */
    double corners[3][2] = {{0}};
    const int end = (shape->longest + 2) % 3;
    corners[end][0] = 1;
    corners[shape->longest][0] = -point_dot(shape->sides[end], flat.axes[0]) / flat.size[0];
    corners[shape->longest][1] = 1;
    for (int edge = 0; edge < 2; edge++)
        for (int axis = 0; axis < 2; axis++) flat.edges[edge][axis] = corners[edge + 1][axis] - corners[0][axis];
    return flat;
}

/* m: how far it reaches along a unit vector in its plane. */
static double extent_along(const flat_triangle *flat, const double direction[2]) {
    double ends[2];
    for (int edge = 0; edge < 2; edge++)
        ends[edge] =
            flat->edges[edge][0] * flat->size[0] * direction[0] + flat->edges[edge][1] * flat->size[1] * direction[1];
    return fmax(fabs(ends[0] - ends[1]), fmax(fabs(ends[0]), fabs(ends[1])));
}

/* Writes a vector in the plane as a sum of the two edges, for a triangle that is taken to have this size. */
static void set_thread(membrane_block *block, int lane, int thread, const flat_triangle *flat, const double size[2],
                       const double direction[2]) {
    const double x = direction[0] / size[0], y = direction[1] / size[1];
    const double determinant = flat->edges[0][0] * flat->edges[1][1] - flat->edges[0][1] * flat->edges[1][0];
    block->from_edges[thread][0][lane] = (float)((x * flat->edges[1][1] - y * flat->edges[1][0]) / determinant);
    block->from_edges[thread][1][lane] = (float)((y * flat->edges[0][0] - x * flat->edges[0][1]) / determinant);
}

/* Finds the unit directions of the fabric's threads in the triangle's plane. False if it is not woven. */
static bool project_threads(const cloth_mesh_triangle *triangle, const flat_triangle *flat, double directions[2][2]) {
    if (!triangle->woven) return false;
    for (int thread = 0; thread < 2; thread++) {
        const float *given = triangle->threads[thread];
        const double way[3] = {given[0], given[1], given[2]};
        const double x = point_dot(way, flat->axes[0]), y = point_dot(way, flat->axes[1]), length = sqrt(x * x + y * y);
        if (length < LEAST_THREAD_PROJECTION) return false;
        directions[thread][0] = x / length;
        directions[thread][1] = y / length;
    }
    return fabs(directions[0][0] * directions[1][1] - directions[0][1] * directions[1][0]) > LEAST_THREAD_SINE;
}

/* N/m: the modulus of woven cloth along x, where its first thread is (cos a, sin a). It is the inverse of the
 * compliance cos⁴ a / k₀ + sin⁴ a / k₁ + cos² a sin² a / G. */
static double bias_modulus(const double thread[2], const cloth_material *material) {
    const double along = thread[0] * thread[0], across = thread[1] * thread[1];
    const double shear = fmax(material->shear, LEAST_BIAS_SHEAR * cloth_pair_greater(material->stretch));
    return 1 / (along * along / material->stretch[0] + across * across / material->stretch[1] + along * across / shear);
}

/* A pair's value for one of an element's threads, which are the fabric's own or else have no direction in it. */
static double for_thread(const double pair[2], int thread, bool follows_weave) {
    return follows_weave ? pair[thread] : cloth_pair_mean(pair);
}

/* Returns the triangle's true area at rest, in m². */
static double set_triangle(membrane_block *block, int lane, const cloth_def *def, const cloth_mesh_triangle *triangle) {
    const rest_shape rest = rest_shape_of(def);
    const triangle_measures shape = rest_shape_measure(&rest, triangle->corners);
    const flat_triangle flat = lay_flat(&shape);
    const double least = LEAST_SIZE * (rest.scale * rest.mesh->height);
    const double size[2] = {fmax(flat.size[0], least),
                            fmax(flat.size[1], fmax(rest_shape_sliver_height(&rest, flat.size[0]), least))};
    const double area = size[0] * size[1] / 2;

    double woven_ways[2][2], plain_ways[2][2] = {{1, 0}, {0, 1}};
    const bool is_woven = project_threads(triangle, &flat, woven_ways), is_sliver = size[1] > flat.size[1];
    const bool follows_weave = is_woven && !is_sliver;
    const cloth_material *material = &def->material;
    const double greatest = cloth_pair_greater(material->stretch), mean = cloth_pair_mean(material->stretch);
    double(*ways)[2] = follows_weave ? woven_ways : plain_ways, cosine = 0, drawn_area = 1;
    for (int i = 0; i < 2; i++) {
        const double modulus = for_thread(material->stretch, i, follows_weave);
        const double drawn = 1 + for_thread(def->prestress, i, follows_weave) / modulus;
        set_thread(block, lane, i, &flat, size, (const double[2]){drawn * ways[i][0], drawn * ways[i][1]});
        block->rest_length[i][lane] = (float)(flat.size[i] / size[i]);
        block->modulus[i][lane] = (float)modulus;
        block->weight[i][lane] = (float)(modulus / (greatest * drawn));
        /* Principal strains have no fixed direction, so their column is the side of a square of twice the area. */
        const double column = is_woven || is_sliver ? extent_along(&flat, ways[i]) : sqrt(2 * area);
        block->buckling[i][lane] =
            block->rest_length[i][lane] *
            wrinkling_buckling_strain(modulus, for_thread(material->bend, i, follows_weave), column / drawn);
        cosine += ways[0][i] * ways[1][i];
        drawn_area *= drawn;
    }

    /* Along its length, a sliver keeps the stiffness of its true area, and of the fabric in that direction. */
    const double shear = (is_woven    ? material->shear
                          : is_sliver ? SLIVER_SHEAR * mean
                                      : 0) /
                         (greatest * drawn_area * drawn_area);
    double lengthwise = shape.area / area;
    if (is_woven && is_sliver) lengthwise *= fmin(bias_modulus(woven_ways[0], material), greatest) / mean;

    for (int corner = 0; corner < 3; corner++) block->corners[corner][lane] = triangle->corners[corner];
    block->strain_scale[lane] = is_sliver ? (float)sqrt(lengthwise) : 1;
    block->is_woven[lane] = is_woven || is_sliver ? -1 : 0;
    block->rest_cosine[lane] = (float)cosine;
    block->shear[lane] = (float)(shear / (1 - cosine * cosine));
    block->stiffness[lane] = (float)(greatest * area);
    return shape.area;
}

/* ---- Masses, and the highest frequency ---- */

/* A thread's stiffness over k at rest, as frequency_squared_of in membrane.wide.c bounds it. */
static double rest_thread_stiffness(const membrane_block *block, int lane, int thread) {
    return block->weight[thread][lane] +
           2 * block->shear[lane] * (1 - block->rest_cosine[lane] * block->rest_cosine[lane]);
}

/* Adds a bound on the triangle's stiffness, in N/m, to each of its nodes.
 *
 * Let gᵢ be the gradient of corner i's shape function along the two threads, with each part multiplied by the root of
 * that thread's stiffness over k. Whichever way the threads turn, the triangle's stiffness matrix is at most
 * k A gᵢ·gⱼ. That matrix is at most its own diagonal, times the larger eigenvalue of Σ ĝᵢ ĝᵢᵀ, a 2 × 2 matrix whose
 * trace is 3. */
static void add_stiffness_bounds(const membrane_block *block, int lane, double *by_node) {
    const double roots[2] = {sqrt(rest_thread_stiffness(block, lane, 0)), sqrt(rest_thread_stiffness(block, lane, 1))};
    double squares[3], difference = 0, product = 0;
    for (int corner = 0; corner < 3; corner++) {
        double gradient[2];
        for (int i = 0; i < 2; i++)
            gradient[i] = roots[i] * (corner > 0 ? block->from_edges[i][corner - 1][lane]
                                                 : -block->from_edges[i][0][lane] - block->from_edges[i][1][lane]);
        squares[corner] = gradient[0] * gradient[0] + gradient[1] * gradient[1];
        difference += (gradient[0] * gradient[0] - gradient[1] * gradient[1]) / (2 * squares[corner]);
        product += gradient[0] * gradient[1] / squares[corner];
    }
    const double eigenvalue = 1.5 + sqrt(difference * difference + product * product);
    for (int corner = 0; corner < 3; corner++)
        by_node[block->corners[corner][lane]] += eigenvalue * squares[corner] * block->stiffness[lane];
}

/* 1/s²: the lowest ω² that every node can be brought down to with MAX_MOVED_MASS. `sorted` has each node's ω² and mass,
 * in rising order of ω². */
static double affordable_frequency_squared(const weighted *sorted, int count, double total_mass) {
    double stiffness = 0, mass = MAX_MOVED_MASS * total_mass, square = 0;
    for (int i = count - 1; i >= 0 && sorted[i].value > square; i--) {
        stiffness += sorted[i].value * sorted[i].weight;
        mass += sorted[i].weight;
        square = stiffness / mass;
    }
    return square;
}

/* Lumps the mass by area, raises that of the quickest nodes, and then scales all of them back to the true total. */
static bool set_masses(int count, double density, const float *area, const double *stiffness, float *mass) {
    weighted *frequencies = memory_allocate((size_t)count, sizeof *frequencies);
    if (!frequencies) return false;
    double total = 0, median;
    for (int node = 0; node < count; node++) {
        const double lumped = density * area[node];
        frequencies[node] = (weighted){stiffness[node] / lumped, lumped};
        total += lumped;
    }
    const bool is_sorted = weighted_median(frequencies, count, &median);
    if (is_sorted) {
        const double square = fmax(affordable_frequency_squared(frequencies, count, total), median);
        double raised = 0;
        for (int node = 0; node < count; node++)
            raised += mass[node] = (float)fmax(density * area[node], stiffness[node] / square);
        for (int node = 0; node < count; node++) mass[node] *= (float)(total / raised);
    }
    memory_free(frequencies);
    return is_sorted;
}

static void set_frequency(membrane *sheet, int triangle, const double *stiffness, const float *mass) {
    membrane_block *block = &sheet->blocks[triangle / LANES];
    const int lane = triangle % LANES;
    double square = 0;
    for (int corner = 0; corner < 3; corner++)
        square = fmax(square, stiffness[block->corners[corner][lane]] / mass[block->corners[corner][lane]]);
    for (int i = 0; i < 2; i++)
        block->frequency_factor[i][lane] = (float)(square / rest_thread_stiffness(block, lane, i));
    sheet->rest_frequency_squared = float_max(sheet->rest_frequency_squared, (float)square);
}

/* `stiffness` is zeroed scratch, by node. */
static bool set_up(membrane *sheet, const cloth_def *def, double *stiffness, float *mass, float *area) {
    const cloth_mesh *welded = def->shape.mesh;
    const int count = welded->triangle_count + welded->slit_count;
    /* Empty lanes count as woven, so that they do not keep their block from the quicker path. */
    sheet->blocks[sheet->block_count - 1].is_woven = wide_mask(ALL_LANES);
    memset(area, 0, (size_t)welded->vertex_count * sizeof *area);
    for (int index = 0; index < count; index++) {
        membrane_block *block = &sheet->blocks[index / LANES];
        const double own_area = set_triangle(block, index % LANES, def, &welded->triangles[index]);
        for (int corner = 0; corner < 3 && index < welded->triangle_count; corner++)
            area[welded->triangles[index].corners[corner]] += (float)(own_area / 3);
        add_stiffness_bounds(block, index % LANES, stiffness);
        if (host_has_stopped_at(index)) return false;
    }
    if (!set_masses(welded->vertex_count, def->material.density, area, stiffness, mass)) return false;
    for (int index = 0; index < count; index++) set_frequency(sheet, index, stiffness, mass);
    return true;
}

bool membrane_init(membrane *sheet, const cloth_def *def, float *mass, float *area) {
    const cloth_mesh *welded = def->shape.mesh;
    *sheet = (membrane){.block_count = pool_chunks(welded->triangle_count + welded->slit_count, LANES),
                        .modulus = (float)cloth_pair_greater(def->material.stretch),
                        .limit = strain_limit_of(&def->material)};
    sheet->blocks = memory_allocate((size_t)sheet->block_count, sizeof *sheet->blocks);
    double *stiffness = memory_allocate((size_t)welded->vertex_count, sizeof *stiffness);
    const bool made = sheet->blocks && stiffness && set_up(sheet, def, stiffness, mass, area);
    memory_free(stiffness);
    return made;
}
