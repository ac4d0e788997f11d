/* Every key of a scene. The order of the rows is that of the resolved scene. After changing one, write the schema and
 * the reference again: docs/scenes.md says how. */
#include "scene/reader/field.h"

#include "scene/reader/presets.h"
#include "scene/rules/rules.h"

#include <math.h>

_Static_assert(offsetof(volume, type) == 0 && offsetof(cloth_shape, type) == 0, "a variant starts with its type");
_Static_assert(sizeof(volume_type) == sizeof(unsigned) && sizeof(cloth_type) == sizeof(unsigned) &&
                   sizeof(probe_type) == sizeof(unsigned),
               "stored as unsigned");
_Static_assert(offsetof(fill_def, name) + offsetof(source_def, name) + offsetof(sink_def, name) +
                       offsetof(cloth_def, name) + offsetof(pin_def, name) + offsetof(obstacle_def, name) +
                       offsetof(probe_def, name) ==
                   0,
               "a named thing starts with its name");

/* clang-format off */

#define AT FIELD_AT
#define ROWS(...) (const field[]){__VA_ARGS__, {0}}

/* Types, with the ranges that several rows share. The engine works in floats, so every range is finite. */
#define NUMBER(low, high, in) .type = FIELD_NUMBER, .min = (low), .max = (high), .unit = (in)
#define PAIR(low, high, in)   .type = FIELD_PAIR, .min = (low), .max = (high), .unit = (in)
#define INTEGER(low, high)    .type = FIELD_INTEGER, .min = (low), .max = (high)
#define VECTOR(most, in)      .type = FIELD_VECTOR, .min = -(most), .max = (most), .unit = (in)
#define TEXT(most)            .type = FIELD_TEXT, .max = (most)
#define OBJECT(group)         .type = FIELD_OBJECT, .members = &(group)
#define SECTION(group)        OBJECT(group), .fallback = "{}"
#define ITEMS(low, high, ...) .type = FIELD_LIST, .min = (low), .max = (high), .item = &(const field){__VA_ARGS__}
#define FIXED(count, ...)     .type = FIELD_LIST, .length = (count), .item = &(const field){__VA_ARGS__}
#define NAMED(most, group)    .type = FIELD_NAMED, .max = (most), .item = &(const field){OBJECT(group)}, .fallback = "{}"
#define POINT                 VECTOR(1e8, "m")
#define VELOCITY              VECTOR(RULES_MAX_SPEED, "m/s"), ZERO
#define ROTATION              .type = FIELD_ROTATION, .min = -1e7, .max = 1e7, .unit = "degrees", ZERO, .fallback_2d = "0"
#define RADIUS                NUMBER(1e-9, 1e8, "m")
#define SECONDS               NUMBER(0, 1e9, "s")
#define CONTACT_ANGLE "contact_angle", NUMBER(0, 180, "degrees")
#define FRICTION              NUMBER(0, 100, NULL)
#define ROUGHNESS             NUMBER(0, 100, "m"), .fallback = "0"
#define VOLUME_OR_SHELL       .type = FIELD_VARIANT, .choices = VOLUMES
#define VOLUME                VOLUME_OR_SHELL, .rule = rules_closed
#define VERTEX                INTEGER(0, LIMITS_MAX_CLOTH_VERTICES - 1)

#define ZERO        .fallback = "[0, 0, 0]"
#define NEVER       .absent = INFINITY, .if_omitted = "never"
#define REQUIRED    .required = true
#define LIVE        .live = true
#define FROM_PRESET .derive = presets_value, .derive_pair = presets_pair, .if_omitted = "the preset's"

const field FIELD_DESCRIPTION = {"description", TEXT(100000), LIVE, .about = "a note, which is kept and never affects the run"};

/* ---- Shapes ---- */

static const field_group BOX = {"box", .rule = rules_box, .fields = ROWS(
    {"min", POINT, REQUIRED, .at = AT(volume, min), .about = "the lowest corner"},
    {"max", POINT, REQUIRED, .at = AT(volume, max), .about = "the highest corner"})};

static const field_group SPHERE = {"sphere", .fields = ROWS(
    {"center", POINT, REQUIRED, .at = AT(volume, center), .about = "the centre"},
    {"radius", RADIUS, REQUIRED, .at = AT(volume, radius), .about = "the radius"})};

static const field_group CYLINDER = {"cylinder", .rule = rules_cylinder, .fields = ROWS(
    {"from", POINT, REQUIRED, .at = AT(volume, from), .about = "the centre of one end"},
    {"to", POINT, REQUIRED, .at = AT(volume, to), .about = "the centre of the other end"},
    {"radius", RADIUS, REQUIRED, .at = AT(volume, radius), .about = "the radius"})};

/* Its rule stores it. */
#define MESH_ROWS \
    {"vertices", ITEMS(3, RULES_MAX_INLINE_VERTICES, POINT), .alternative = true, .about = "the mesh's points"}, \
    {"triangles", ITEMS(1, RULES_MAX_INLINE_VERTICES, FIXED(3, INTEGER(0, RULES_MAX_INLINE_VERTICES - 1))), \
     .if_omitted = "**required** with `vertices`", .about = "three indices into `vertices` each, counting from 0"}, \
    {"file", TEXT(4096), .alternative = true, .about = "an OBJ, STL or PLY file"}, \
    {"scale", NUMBER(1e-9, 1e9, NULL), .fallback = "1", .about = "applied first, about the mesh's own origin"}, \
    {"rotation", ROTATION, .about = "applied second, about the mesh's own origin"}, \
    {"offset", POINT, ZERO, .about = "applied last"}

static const field_group MESH = {"mesh", .rule = rules_mesh, .fields = ROWS(MESH_ROWS)};

static const field_group CLOTH_MESH_KEYS = {"cloth_mesh", .rule = rules_cloth_mesh, .fields = ROWS(MESH_ROWS,
    {"uvs", ITEMS(3, RULES_MAX_INLINE_VERTICES, FIXED(2, NUMBER(-1e9, 1e9, NULL))), .if_omitted = "isotropic",
     .about = "[u, v] for each of `vertices`; the warp runs along u, and the weft along v"})};

static const field_choice VOLUMES[] = {
    {"box", VOLUME_BOX, .members = &BOX},
    {"sphere", VOLUME_SPHERE, .members = &SPHERE},
    {"cylinder", VOLUME_CYLINDER, .members = &CYLINDER},
    {"mesh", VOLUME_MESH, .members = &MESH, .only_in = 3},
    {0}};

static const field_group SHEET = {"sheet", .rule = rules_sheet, .fields = ROWS(
    {"origin", POINT, REQUIRED, .at = AT(cloth_shape, origin), .about = "the corner where vertex 0 is"},
    {"u", POINT, REQUIRED, .at = AT(cloth_shape, u), .about = "one whole side, from the origin, along the warp"},
    {"v", POINT, REQUIRED, .at = AT(cloth_shape, v), .about = "the other side, along the weft, which need not be square to `u`"},
    {"resolution", FIXED(2, INTEGER(2, 0.5 * LIMITS_MAX_CLOTH_VERTICES)), REQUIRED, .at = AT(cloth_shape, resolution),
     .about = "[nu, nv], the vertices along `u` and `v`; vertex (i, j) has the index j × nu + i"})};

static const field_group STRIP = {"strip", .rule = rules_strip, .fields = ROWS(
    {"points", ITEMS(2, 100000, POINT), REQUIRED, .at = AT(cloth_shape, points), .count_at = AT(cloth_shape, point_count),
     .about = "the polyline that it starts along"},
    {"resolution", INTEGER(2, LIMITS_MAX_CLOTH_VERTICES), REQUIRED, .at = AT(cloth_shape, resolution),
     .about = "the number of vertices, which are evenly spaced"},
    {"closed", .type = FIELD_BOOLEAN, .fallback = "false", .at = AT(cloth_shape, is_closed),
     .about = "joins its ends into a loop: the polyline runs on to its first point, and vertex 0 is both `start` and `end`"})};

static const field_choice CLOTH_SHAPES[] = {
    {"sheet", CLOTH_SHEET, .members = &SHEET, .only_in = 3},
    {"strip", CLOTH_STRIP, .members = &STRIP, .only_in = 2},
    {"mesh", CLOTH_MESH, .members = &CLOTH_MESH_KEYS, .only_in = 3},
    {0}};

/* ---- Motion ---- */

static const field_group KEY = {"key", .size = sizeof(motion_key), .fields = ROWS(
    {"time", SECONDS, .at = AT(motion_key, time), .if_omitted = "**required**, but for a lone key",
     .about = "when the pose is reached; later in each key than in the one before"},
    {"offset", POINT, ZERO, .at = AT(motion_key, offset), .about = "from where the thing started"},
    {"rotation", ROTATION, .at = AT(motion_key, rotation),
     .about = "axis × angle, about the pivot, so [0, 720, 0] is two turns; one angle in 2D"})};

#define MOTION "motion", ITEMS(0, RULES_MAX_MOTION_KEYS, OBJECT(KEY)), .fallback = "[]", .rule = rules_motion, LIVE, \
    .about = "poses over time: linear between keys, and held after the last"
#define PIVOT "pivot", POINT, LIVE, .if_omitted = "the centre of its bounding box", .about = "the point that it turns about"

/* ---- Liquid ---- */

static const field_group LIQUID = {"liquid", .fields = ROWS(
    {"density", NUMBER(0.01, 1e5, "kg/m³"), .fallback = "1000", .at = AT(liquid_def, density), .about = "mass per volume"},
    {"viscosity", NUMBER(0, 1e6, "Pa·s"), .fallback = "0.001", .at = AT(liquid_def, viscosity),
     .about = "dynamic viscosity; with 0, liquid slides freely on smooth surfaces"},
    {"surface_tension", NUMBER(0, 10, "N/m"), .fallback = "0.072", .at = AT(liquid_def, surface_tension),
     .about = "of the liquid against air; it fades out on cells of 2 to 4 capillary lengths, which for water is 5 to 11 mm"})};

static const field_group FILL = {"fill", .size = sizeof(fill_def), .rule = rules_fill, .fields = ROWS(
    {"shape", VOLUME, REQUIRED, .at = AT(fill_def, shape), .about = "where the liquid is"},
    {"velocity", VELOCITY, .at = AT(fill_def, velocity), .about = "at the start"})};

static const field_group SOURCE = {"source", .size = sizeof(source_def), .rule = rules_source, .fields = ROWS(
    {"shape", VOLUME, REQUIRED, .at = AT(source_def, shape), .about = "where the liquid appears"},
    {"rate", NUMBER(0, 1e12, "m³/s"), REQUIRED, .at = AT(source_def, rate), .about = "the flow; a litre a second is 0.001"},
    {"velocity", VELOCITY, .at = AT(source_def, velocity), .about = "of the new liquid; a motion turns it, and adds its own"},
    {"start", SECONDS, .fallback = "0", .at = AT(source_def, start), .about = "when it opens"},
    {"stop", SECONDS, NEVER, .at = AT(source_def, stop), .about = "when it closes"},
    {MOTION, .at = AT(source_def, motion.keys), .count_at = AT(source_def, motion.key_count)},
    {PIVOT, .at = AT(source_def, motion.pivot)})};

static const field_group SINK = {"sink", .size = sizeof(sink_def), .rule = rules_sink, .fields = ROWS(
    {"shape", VOLUME, REQUIRED, .at = AT(sink_def, shape), .about = "liquid that enters it is drained"})};

/* ---- Cloth ---- */

static const field_group MATERIAL = {"material", .shorthand = "preset", .fields = ROWS(
    {"preset", .type = FIELD_CHOICE, .choices = PRESETS, .fallback = "\"tarp\"", .about = "gives every value that is left out"},
    {"density", NUMBER(1e-4, 1e4, "kg/m²"), FROM_PRESET, .at = AT(cloth_material, density), .about = "mass per area, dry"},
    {"thickness", NUMBER(0, 10, "m"), .above_min = true, FROM_PRESET, .at = AT(cloth_material, thickness),
     .about = "for contact"},
    {"stretch", PAIR(1e-3, 1e9, "N/m"), FROM_PRESET, .at = AT(cloth_material, stretch),
     .about = "force per width per strain, along the threads"},
    {"shear", NUMBER(0, 1e9, "N/m"), FROM_PRESET, .at = AT(cloth_material, shear), .about = "the same, in shear"},
    {"bend", PAIR(0, 1e6, "N·m"), FROM_PRESET, .at = AT(cloth_material, bend), .about = "bending rigidity per width"},
    {"max_strain", NUMBER(0.001, 10, NULL), FROM_PRESET, .at = AT(cloth_material, max_strain),
     .about = "the weave stiffens sharply near this strain; only pins or a very large load take it further"},
    {"damping", NUMBER(0, 1e4, "1/s"), FROM_PRESET, .at = AT(cloth_material, damping),
     .about = "of deformation only: it never slows a free fall"},
    {"friction", FRICTION, FROM_PRESET, .at = AT(cloth_material, friction),
     .about = "Coulomb coefficient; a contact uses the geometric mean of its two sides"},
    {CONTACT_ANGLE, FROM_PRESET, .at = AT(cloth_material, contact_angle), .about = "of the liquid on it; under 90 it wets, and over 90 it beads"},
    {"permittivity", NUMBER(0, 1e4, "1/s"), FROM_PRESET, .at = AT(cloth_material, permittivity),
     .about = "flow through the cloth per head of water; 0 is waterproof"},
    {"loss_coefficient", NUMBER(0, 1e6, NULL), FROM_PRESET, .at = AT(cloth_material, loss_coefficient),
     .about = "K: liquid that goes through at the speed u loses a further pressure of ½ ρ K u²"},
    {"leak_strain", NUMBER(0, 1e30, NULL), .above_min = true, FROM_PRESET, .at = AT(cloth_material, leak_strain),
     .about = "the strain at which `leak_permittivity` starts to be added"},
    {"leak_permittivity", NUMBER(0, 1e4, "1/s"), FROM_PRESET, .at = AT(cloth_material, leak_permittivity),
     .about = "the permittivity added by twice `leak_strain`"},
    {"absorbency", NUMBER(0, 1000, "litres/m²"), FROM_PRESET, .at = AT(cloth_material, absorbency),
     .about = "the liquid that it holds when soaked"},
    {"wicking", NUMBER(0, 1, "m²/s"), FROM_PRESET, .at = AT(cloth_material, wicking),
     .about = "the diffusivity of wetness along the cloth"})};

static const field_choice PIN_PLACES[] = {
    {"u-", PIN_AT_U_LOW, .only_in = 3}, {"u+", PIN_AT_U_HIGH, .only_in = 3},
    {"v-", PIN_AT_V_LOW, .only_in = 3}, {"v+", PIN_AT_V_HIGH, .only_in = 3},
    {"corners", PIN_AT_CORNERS, .only_in = 3},
    {"start", PIN_AT_U_LOW, .only_in = 2}, {"end", PIN_AT_U_HIGH, .only_in = 2},
    {"border", .value = PIN_AT_BORDER}, {"all", .value = PIN_AT_ALL},
    {0}};

static const field_group PIN = {"pin", .size = sizeof(pin_def), .rule = rules_pin, .fields = ROWS(
    {"at", .type = FIELD_FLAGS, .choices = PIN_PLACES, .alternative = true, .at = AT(pin_def, at),
     .about = "holds these parts: the sides and corners of a sheet, the ends of a strip, the border or all of any cloth"},
    {"vertices", ITEMS(0, LIMITS_MAX_CLOTH_VERTICES, VERTEX), .alternative = true, .at = AT(pin_def, vertices),
     .count_at = AT(pin_def, vertex_count), .about = "holds the vertices with these indices"},
    {"region", VOLUME, .alternative = true, .at = AT(pin_def, region), .about = "holds the vertices that are inside it when the pin appears"},
    {MOTION, .at = AT(pin_def, motion.keys), .count_at = AT(pin_def, motion.key_count)},
    {PIVOT, .at = AT(pin_def, motion.pivot)},
    {"release", SECONDS, NEVER, .at = AT(pin_def, release), .about = "when it lets go"})};

static const field_group CLOTH = {"cloth", .size = sizeof(cloth_def), .rule = rules_cloth, .fields = ROWS(
    {"shape", .type = FIELD_VARIANT, .choices = CLOTH_SHAPES, REQUIRED, .at = AT(cloth_def, shape),
     .about = "a sheet or a mesh in 3D, a strip in 2D"},
    {"material", SECTION(MATERIAL), LIVE, .at = AT(cloth_def, material), .about = "a preset's name, or a preset with overrides"},
    {"pins", NAMED(256, PIN), LIVE, .at = AT(cloth_def, pins), .count_at = AT(cloth_def, pin_count),
     .about = "what holds it; a vertex belongs to the first pin, by name, that selects it"},
    {"wetness", NUMBER(0, 1, NULL), .fallback = "0", .at = AT(cloth_def, wetness),
     .about = "at the start, as a share of soaked"},
    {"prestrain", NUMBER(-0.9, 10, NULL), .fallback = "0", .at = AT(cloth_def, prestrain),
     .about = "the strain that its shape has as given; negative is slack"},
    {"prestress", PAIR(0, 1e9, "N/m"), .if_omitted = "none", .at = AT(cloth_def, prestress),
     .about = "the tension that its shape has as given, in place of `prestrain`"},
    {"positions", ITEMS(2, LIMITS_MAX_CLOTH_VERTICES, POINT), .at = AT(cloth_def, positions), .if_omitted = "its shape",
     .about = "a starting place for each vertex, apart from the rest shape"})};

/* ---- Obstacles and probes ---- */

static const field_group OBSTACLE = {"obstacle", .size = sizeof(obstacle_def), .rule = rules_obstacle, .fields = ROWS(
    {"shape", VOLUME_OR_SHELL, REQUIRED, .at = AT(obstacle_def, shape), .about = "where it is at the start"},
    {"solid", .type = FIELD_OVERRIDE, .if_omitted = "as \"auto\": each part is judged by itself",
     .about = "false makes it a thin shell even if it is closed, as a tank is; true makes it solid, holes and all"},
    {"friction", FRICTION, .fallback = "0.5", .at = AT(obstacle_def, friction), .about = "of cloth on it; liquid feels `roughness` instead"},
    {"roughness", ROUGHNESS, .at = AT(obstacle_def, roughness), .about = "the equivalent sand grain, for its friction on liquid; 0 is smooth"},
    {CONTACT_ANGLE, .fallback = "90", .at = AT(obstacle_def, contact_angle), .about = "of the liquid on it; under 90 it wets, and over 90 it beads"},
    {MOTION, .at = AT(obstacle_def, motion.keys), .count_at = AT(obstacle_def, motion.key_count)},
    {PIVOT, .at = AT(obstacle_def, motion.pivot)},
    {"hollow_at", ITEMS(0, RULES_MAX_INLINE_VERTICES, POINT), .if_omitted = "where fills, sources and cloths start",
     .about = "of a mesh's parts that are not quite closed, only those round one of these points stay shells"})};

#define PROBE(name, check) name, .size = sizeof(probe_def), .rule = (check)

static const field_group DEPTH_PROBE = {PROBE("depth", rules_depth_probe), .fields = ROWS(
    {"at", POINT, REQUIRED, .at = AT(probe_def, at), .about = "reads the metres of liquid, in all, on the line through this point along gravity, or along Y if there is none"})};

static const field_group PRESSURE_PROBE = {PROBE("pressure", rules_pressure_probe), .fields = ROWS(
    {"at", POINT, REQUIRED, .at = AT(probe_def, at), .about = "reads the gauge pressure here, in Pa"})};

static const field_group VOLUME_PROBE = {PROBE("volume", rules_volume_probe), .fields = ROWS(
    {"shape", VOLUME, REQUIRED, .at = AT(probe_def, shape), .about = "reads the m³ of liquid inside it"})};

static const field_group VERTEX_PROBE = {PROBE("vertex", rules_vertex_probe), .fields = ROWS(
    {"cloth", TEXT(NAME_MAX_LENGTH), REQUIRED, .about = "a cloth's name"},
    {"index", VERTEX, REQUIRED, .at = AT(probe_def, vertex), .about = "reads the position of this vertex of it"})};

static const field_choice PROBES[] = {
    {"depth", PROBE_DEPTH, .members = &DEPTH_PROBE}, {"pressure", PROBE_PRESSURE, .members = &PRESSURE_PROBE},
    {"volume", PROBE_VOLUME, .members = &VOLUME_PROBE}, {"vertex", PROBE_VERTEX, .members = &VERTEX_PROBE},
    {0}};

static const field ANY_PROBE = {.type = FIELD_VARIANT, .choices = PROBES, .type_offset = offsetof(probe_def, type)};

/* ---- The scene ---- */

static const field_choice SIDE_NAMES[] = {
    {"x-", .value = 1 << SIDE_X_LOW}, {"x+", .value = 1 << SIDE_X_HIGH},
    {"y-", .value = 1 << SIDE_Y_LOW}, {"y+", .value = 1 << SIDE_Y_HIGH},
    {"z-", 1 << SIDE_Z_LOW, .only_in = 3}, {"z+", 1 << SIDE_Z_HIGH, .only_in = 3},
    {0}};

static const field_group DOMAIN = {"domain", .rule = rules_domain, .fields = ROWS(
    {"size", .type = FIELD_VECTOR, .above_min = true, .max = 1e8, .unit = "m", REQUIRED,
     .about = "3 lengths, or 2 for a 2D scene; each goes to the nearest whole number of cells"},
    {"origin", POINT, ZERO, .at = AT(domain, origin), .about = "the lowest corner"},
    {"cell", NUMBER(1e-6, 1e4, "m"), .derive = rules_default_cell, .if_omitted = "the longest side / 64",
     .at = AT(domain, cell), .about = "the edge of a voxel"},
    {"open", .type = FIELD_FLAGS, .choices = SIDE_NAMES, .fallback = "[]", .at = AT(domain, open_sides),
     .about = "the sides that liquid and cloth leave through; the others are walls"},
    {CONTACT_ANGLE, .fallback = "90", .at = AT(domain, contact_angle), .about = "of the liquid on the walls; under 90 it wets, and over 90 it beads"},
    {"friction", FRICTION, .fallback = "0.5", .at = AT(domain, friction), .about = "of cloth on the walls"},
    {"roughness", ROUGHNESS, .at = AT(domain, roughness), .about = "the walls' equivalent sand grain, for their friction on liquid; 0 is smooth"})};

static const field_group TIME = {"time", .rule = rules_time, .fields = ROWS(
    {"duration", SECONDS, .absent = INFINITY, .if_omitted = "until stopped", .at = AT(world_def, duration),
     .about = "the last frame is round(duration × fps)"},
    {"fps", NUMBER(1e-6, 1e7, "1/s"), .fallback = "30", .at = AT(world_def, fps),
     .about = "frame k is at k / fps; the engine picks its own steps"})};

static const field_group AIR = {"air", .fields = ROWS(
    {"density", NUMBER(0, 1e4, "kg/m³"), .fallback = "1.2", .at = AT(air_def, density), .about = "0 turns drag off"},
    {"pressure", NUMBER(0, 1e8, "Pa"), .fallback = "101325", .at = AT(air_def, pressure),
     .about = "the atmosphere's, absolute; it is the most suction that liquid bears"},
    {"wind", VELOCITY, .at = AT(air_def, wind), .about = "the air's mean velocity"},
    {"gusts", NUMBER(0, 10, NULL), .fallback = "0.1", .at = AT(air_def, gusts),
     .about = "seeded fluctuation, as a share of the wind"})};

static const field_group SOLVER = {"solver", .fields = ROWS(
    {"cfl", NUMBER(0.1, 4, NULL), .fallback = "1", .at = AT(world_def, cfl),
     .about = "the cells that liquid may cross in a step; the fastest fifth of it may go up to 2.5 times as far"},
    {"particles_per_cell", INTEGER(4, 64), .fallback = "8", .fallback_2d = "4",
     .at = AT(world_def, liquid.particles_per_cell), .about = "in a cell that is full of liquid"})};

static const field_group CAMERA = {"camera", .fields = ROWS(
    {"position", POINT, .about = "where the camera is"},
    {"target", POINT, .about = "what it looks at"})};

static const field_group COLORS = {"colors", .fields = ROWS(
    {"liquid", .type = FIELD_COLOR, .about = "of the liquid"},
    {"cloth", .type = FIELD_COLOR, .about = "of every cloth"},
    {"background", .type = FIELD_COLOR, .about = "behind the scene"})};

static const field_group VIEW = {"view", .fields = ROWS(
    {"camera", OBJECT(CAMERA), .about = "the starting camera"},
    {"colors", OBJECT(COLORS), .about = "the colours"})};

static const field_group SCENE = {"scene", .rule = rules_scene, .fields = ROWS(
    {"$schema", TEXT(4096), .about = "where an editor finds the JSON Schema; kept, and never fetched"},
    {"version", INTEGER(1, 1), .fallback = "1", .about = "of the scene format"},
    {"name", TEXT(1000), .about = "a title"},
    {"domain", SECTION(DOMAIN), REQUIRED, .at = AT(world_def, domain), .about = "the box that it all happens in"},
    {"time", SECTION(TIME), .at = FIELD_IN_PLACE, .about = "the run's length and frame rate"},
    {"gravity", VECTOR(1e4, "m/s²"), .fallback = "[0, -9.81, 0]", LIVE, .at = AT(world_def, gravity), .about = "any way may be down"},
    {"seed", .type = FIELD_LONG, .min = -9007199254740991., .max = 9007199254740991., .fallback = "0",
     .at = AT(world_def, seed), .about = "for all randomness"},
    {"air", SECTION(AIR), LIVE, .at = AT(world_def, air), .about = "its pressure, and the drag and wind that act on cloth"},
    {"liquid", SECTION(LIQUID), .at = AT(world_def, liquid), .about = "what the liquid is"},
    {"fills", NAMED(1024, FILL), .at = AT(world_def, liquid.fills), .count_at = AT(world_def, liquid.fill_count),
     .about = "liquid that is there at the start"},
    {"sources", NAMED(1024, SOURCE), LIVE, .at = AT(world_def, liquid.sources),
     .count_at = AT(world_def, liquid.source_count), .about = "taps"},
    {"sinks", NAMED(1024, SINK), LIVE, .at = AT(world_def, liquid.sinks), .count_at = AT(world_def, liquid.sink_count),
     .about = "drains"},
    {"obstacles", NAMED(1024, OBSTACLE), .at = AT(world_def, obstacles), .count_at = AT(world_def, obstacle_count),
     .about = "what liquid flows round, still or moving"},
    {"cloths", NAMED(256, CLOTH), .at = AT(world_def, cloths), .count_at = AT(world_def, cloth_count),
     .about = "sheets, strips or meshes"},
    {"probes", .type = FIELD_NAMED, .max = 1024, .item = &ANY_PROBE, .fallback = "{}", LIVE,
     .at = AT(world_def, probes), .count_at = AT(world_def, probe_count), .about = "measurements, in each frame's stats"},
    {"solver", SECTION(SOLVER), .at = FIELD_IN_PLACE, .about = "accuracy against cost"},
    {"view", OBJECT(VIEW), LIVE, .about = "for the dashboard; never affects the run"},
    {"metadata", .type = FIELD_ANY, LIVE, .about = "anything of your own; kept, and never affects the run"})};

const field FIELD_SCENE = {OBJECT(SCENE), .about = "Liquid and cloth for Drench to simulate. SI units, Y up, angles in degrees."};

/* clang-format on */
