// Shades the smoothed layer as a clear, coloured liquid (van der Laan, Green and Sainz 2009).
uniform sampler2D backdrop;
uniform vec3 color;
uniform vec3 sun;
uniform vec3 sky;
uniform vec3 foam;
uniform float murk; // m of liquid through which the backdrop takes on its colour

const float REFRACTIVE_INDEX = 1.33;
const float HEAD_ON_REFLECTANCE = 0.04;
// The outline is cut where this much of the neighbourhood is covered, which takes the bumps off it.
const float OUTLINE = 0.55;
const int STEPS = 16;
const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

vec3 inView(vec2 place, float depth) {
  return vec3((place - 0.5) / screensPerMetre(depth), -depth);
}

// The step to the next pixel along the surface. Beside a cliff, it is taken on the side that has none.
vec3 tangent(vec3 here, vec2 pixel) {
  vec3 ahead = inView(onScreen + pixel, layerAt(onScreen + pixel).x) - here;
  vec3 behind = here - inView(onScreen - pixel, layerAt(onScreen - pixel).x);
  float a = abs(ahead.z), b = abs(behind.z);
  bool isAlone = min(a, b) > -0.99 * here.z;
  if (isAlone) return vec3(pixel / screensPerMetre(-here.z), 0.0);
  if (max(a, b) < 4.0 * min(a, b) + length(ahead.xy)) return ahead + behind;
  return a < b ? ahead : behind;
}

// Metres of liquid along a ray, up to a distance. The steps lengthen, since what is near matters most.
float thicknessAlong(vec3 start, vec3 ray, float distance) {
  float thickness = 0.0;
  for (int step = 0; step < STEPS; step++) {
    float share = (float(step) + 0.5) / float(STEPS);
    thickness += share * fullnessAt(start + share * share * distance * ray).w;
  }
  return 2.0 * distance * thickness / float(STEPS);
}

// A rectangular lamp, given by its middle and half size in azimuth and height, which is brighter towards its top.
float lamp(vec2 direction, vec2 middle, vec2 halfSize) {
  vec2 within = (direction - middle) / halfSize;
  vec2 edges = 1.0 - smoothstep(0.65, 1.0, abs(within));
  return edges.x * edges.y * (1.0 + 0.7 * within.y);
}

// A studio that turns with the camera, so that there are highlights from every side. `ray` is in view space.
vec3 surroundings(vec3 ray) {
  vec3 up = viewMatrix[1].xyz;
  vec3 away = cross(up, vec3(1.0, 0.0, 0.0));
  vec2 direction = vec2(atan(ray.x, dot(ray, away) + 1e-6), dot(ray, up)); // azimuth 0 is behind the scene
  float lamps = 22.0 * lamp(direction, vec2(-2.2, 0.72), vec2(0.35, 0.12))
    + 14.0 * lamp(direction, vec2(0.3, 0.7), vec2(0.4, 0.06))
    + 8.0 * lamp(direction, vec2(-0.55, 0.4), vec2(0.16, 0.09))
    + 7.0 * lamp(direction, vec2(-1.5, -0.05), vec2(0.2, 0.6))
    + 3.0 * lamp(direction, vec2(1.1, -0.05), vec2(0.16, 0.6));
  float daylight = 0.25 + 1.5 * smoothstep(-0.05, 0.2, direction.y) * (1.0 - smoothstep(0.2, 0.75, direction.y));
  // Plain white over deep blue would look violet.
  return (sky * daylight + lamps) * pow(color, vec3(0.1));
}

// Where on the backdrop the bent ray lands. It is left straight where bending would fetch a solid that is in front.
vec2 bentPlace(vec3 bend, float depth, float thickness) {
  vec2 place = onScreen + bend.xy * min(thickness, 0.6 * murk) * screensPerMetre(depth);
  return solidDepthAt(place) > depth ? place : onScreen;
}

float brightnessAt(vec2 place) {
  return dot(textureLod(backdrop, place, 0.0).rgb, LUMINANCE) + 0.01;
}

// How much brighter the backdrop is here than close by: its lines and edges, whatever its colour.
float contrastAt(vec2 place, vec2 pixel) {
  vec2 a = vec2(4.0, 1.5) * pixel, b = vec2(-1.5, 4.0) * pixel;
  float around = brightnessAt(place + a) + brightnessAt(place - a) + brightnessAt(place + b) + brightnessAt(place - b);
  return clamp(4.0 * brightnessAt(place) / around, 0.55, 1.45);
}

// What comes out of the liquid: the backdrop, less what is absorbed (Beer and Lambert), and the light that is scattered.
// `murks` is the thickness. The backdrop soon loses its hue, or blue water on orange cloth would look like mud; and it
// patterns the scattered light, so that even a dark one shows.
vec3 body(vec2 place, vec2 pixel, float murks, vec3 normal) {
  vec3 behind = textureLod(backdrop, place, 0.0).rgb;
  vec3 grey = vec3(1.3 * dot(behind, LUMINANCE));
  vec3 passed = mix(grey, behind, 0.8 * exp(-7.0 * murks)) * pow(color, vec3(0.14 + 0.8 * murks));
  float pattern = mix(1.0, contrastAt(place, pixel), exp(-0.3 * murks));
  vec3 scattered = pow(color, vec3(0.55 + 1.25 * (1.0 - exp(-0.42 * murks)))) * (0.6 + 0.4 * dot(normal, sun));
  return mix(passed, pattern * scattered, 0.8 - 0.45 * exp(-1.2 * murks));
}

// Cloth that has liquid behind it as well keeps much of its colour, or it would be lost in a tank.
vec3 withImmersed(vec3 shown, vec2 place, float murks) {
  vec3 beyond = inView(place, solidDepthAt(place) + 2.0 * gridCell);
  float immersion = smoothstep(0.5, 0.85, fullnessAt(cameraPosition + beyond * mat3(viewMatrix)).w);
  vec3 tinted = textureLod(backdrop, place, 0.0).rgb * pow(color, vec3(0.05));
  return mix(shown, tinted, 0.85 * immersion * exp(-0.25 * murks));
}

void main() {
  vec4 liquid = layerAt(onScreen);
  float cover = clamp((liquid.w - OUTLINE) / max(fwidth(liquid.w), 0.02) + 0.5, 0.0, 1.0);
  if (liquid.x == 0.0 || cover == 0.0) discard;

  vec2 pixel = 1.0 / vec2(textureSize(layer, 0));
  vec3 here = inView(onScreen, liquid.x);
  vec3 ray = normalize(here);
  vec3 normal = normalize(cross(tangent(here, vec2(pixel.x, 0.0)), tangent(here, vec2(0.0, pixel.y))));
  mat3 toScene = transpose(mat3(viewMatrix));

  vec3 bent = refract(ray, normal, 1.0 / REFRACTIVE_INDEX);
  float toSolid = max(solidDepthAt(onScreen) - liquid.x, 0.0) / -ray.z;
  // A lone drop bends no ray for long, and what lies straight behind it must tint it.
  float bulk = fullnessAt(cameraPosition + toScene * (here + 2.0 * gridCell * ray)).w;
  vec3 inward = toScene * normalize(mix(ray, bent, bulk));
  float thickness = thicknessAlong(cameraPosition + toScene * here, inward, min(toSolid, 5.0 * murk));
  vec2 place = bentPlace(bent - ray, liquid.x, thickness);
  vec3 shown = withImmersed(body(place, pixel, thickness / murk, toScene * normal), place, thickness / murk);
  // A drop is a lens, and gathers the light on the side that is away from the sun.
  float gathered = 1.0 - smoothstep(-0.4, 0.7, dot(toScene * normal, sun));
  shown = mix(shown, foam, (0.3 + 0.65 * gathered) * liquid.z * liquid.z);

  // Schlick's approximation of Fresnel's equations. A pool's shore is rounded only by its spheres, so it gets less.
  float fresnel = mix(HEAD_ON_REFLECTANCE, 0.7, pow(1.0 - clamp(-dot(normal, ray), 0.0, 1.0), 4.0));
  fresnel *= mix(0.25, 1.0, smoothstep(1.5, 4.0, toSolid / liquid.y));
  gl_FragColor = vec4(mix(shown, surroundings(reflect(ray, normal)), fresnel), cover);
  vec4 clip = projectionMatrix * vec4(here, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  #include <colorspace_fragment>
}
