/* Running the membrane, and measuring single triangles of it. */
#include "solid/cloth/fem/membrane.h"

#include "solid/cloth/elastic/stability.h"

static int32_t node_of_slot(const void *blocks, int index, int corner, int lane) {
    const membrane_block *block = (const membrane_block *)blocks + index;
    return block->stiffness[lane] > 0 ? block->corners[corner][lane] : -1;
}

bool membrane_prepare(membrane *sheet, int node_count) {
    sheet->chunk_frequencies =
        memory_allocate((size_t)pool_chunks(sheet->block_count, BLOCKS_A_CHUNK), sizeof *sheet->chunk_frequencies);
    const element_list triangles = {sheet->blocks, sheet->block_count, 3, node_of_slot};
    return sheet->chunk_frequencies && force_table_init(&sheet->forces, &triangles, node_count);
}

void membrane_free(const membrane *sheet) {
    memory_free(sheet->blocks);
    memory_free(sheet->chunk_frequencies);
    force_table_free(&sheet->forces);
}

membrane_frequencies membrane_find_forces(membrane *sheet, const node_set *nodes, const quad_int *packed,
                                          float *const force[3], const compute *cpu) {
    membrane_pass pass = {.sheet = sheet, .nodes = nodes, .packed = packed};
    kernel_for(cpu, sheet->block_count, BLOCKS_A_CHUNK, membrane_fill_slots, &pass);
    force_table_sum(&sheet->forces, nodes, force, cpu);
    membrane_frequencies squares = {
        .any = float_max(sheet->rest_frequency_squared,
                         FREQUENCY_RETENTION * FREQUENCY_RETENTION * sheet->frequency_squared)};
    for (int chunk = 0; chunk < pool_chunks(sheet->block_count, BLOCKS_A_CHUNK); chunk++) {
        squares.any = float_max(squares.any, sheet->chunk_frequencies[chunk].any);
        squares.across = float_max(squares.across, sheet->chunk_frequencies[chunk].across);
    }
    sheet->frequency_squared = squares.any;
    return squares;
}

typedef struct {
    float strains[2], wrinkling[2];
    float shear; /* the shear stress, over k */
} triangle_strain;

/* One lane of deformation_of, in membrane.wide.c. */
static triangle_strain measure_triangle(const membrane *sheet, const node_set *nodes, int triangle) {
    ASSERT_INDEX(triangle / LANES, sheet->block_count);
    const membrane_block *block = &sheet->blocks[triangle / LANES];
    const int lane = triangle % LANES;
    vec3 edges[2], threads[2];
    for (int i = 0; i < 2; i++) edges[i] = nodes_edge(nodes, block->corners[0][lane], block->corners[i + 1][lane]);
    for (int i = 0; i < 2; i++)
        threads[i] = edges[0] * block->from_edges[i][0][lane] + edges[1] * block->from_edges[i][1][lane];
    float squares[2] = {vec3_dot(threads[0], threads[0]), vec3_dot(threads[1], threads[1])};
    const float product = vec3_dot(threads[0], threads[1]), mean = (squares[0] + squares[1]) / 2;
    const float cosine = block->rest_cosine[lane];
    if (!block->is_woven[lane]) {
        const float radius = sqrtf((squares[0] - mean) * (squares[0] - mean) + product * product);
        squares[0] = mean + radius;
        squares[1] = float_max(mean - radius, 0);
    }
    triangle_strain now = {.shear = block->shear[lane] * (product - cosine * mean) * sqrtf(1 - cosine * cosine)};
    for (int i = 0; i < 2; i++) {
        const float extension = sqrtf(squares[i]) - block->rest_length[i][lane];
        const float scale = i == 0 ? block->strain_scale[lane] : 1;
        now.strains[i] = scale * extension;
        now.wrinkling[i] = scale * membrane_wrinkling(block, i, wide_splat(extension))[lane];
    }
    return now;
}

strain_range membrane_strains(const membrane *sheet, const node_set *nodes, int triangle) {
    const triangle_strain now = measure_triangle(sheet, nodes, triangle);
    return strain_range_of(now.strains[0], now.strains[1]);
}

triangle_stress membrane_stress(const membrane *sheet, const node_set *nodes, int triangle) {
    const triangle_strain now = measure_triangle(sheet, nodes, triangle);
    wide stiffening;
    const wide effective = strain_limit_apply(&sheet->limit, (wide){now.strains[0], now.strains[1]}, &stiffening);
    triangle_stress stress = {.shear = sheet->modulus * now.shear};
    for (int i = 0; i < 2; i++)
        stress.along[i] =
            sheet->blocks[triangle / LANES].modulus[i][triangle % LANES] * (effective[i] + now.wrinkling[i]);
    return stress;
}

double membrane_energy(const membrane *sheet, const node_set *nodes, const compute *cpu) {
    membrane_pass pass = {.sheet = sheet, .nodes = nodes};
    KERNEL_FOR(cpu, membrane_add_energy)(&pass, 0, sheet->block_count);
    return pass.energy;
}
