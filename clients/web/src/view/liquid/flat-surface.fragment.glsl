// Fills the field's contour: deeper in colour below the surface, paler where fast, with a bright line along the edge.
uniform sampler2D field;
uniform vec3 color;
uniform float murk;
uniform vec3 lowCorner;
uniform vec3 highCorner;
uniform mat4 projectionMatrix;
varying vec2 onScreen;

const float CONTOUR = 0.45;
const int STEPS = 12;

vec2 screensPerMetre() {
  return 0.5 * vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
}

// The wide kernel is read away from the walls, where it falls off although there is no surface.
vec3 fieldAt(vec2 place) {
  vec2 inside = clamp(place, lowCorner.xy + 1.2 * spacing, highCorner.xy - 1.2 * spacing);
  return vec3(texture(field, 0.5 + (inside - cameraPosition.xy) * screensPerMetre()).xy, texture(field, onScreen).z);
}

// From 0 at the surface to 1 in the depths. It looks up through a fan, so that a stream leaves no stripe below it.
float depthAt(vec2 place) {
  float above = 0.0;
  for (int step = 0; step < STEPS; step++) {
    float share = (float(step) + 0.5) / float(STEPS);
    vec2 offset = 1.5 * murk * share * vec2(0.7 * sin(2.4 * float(step)), 1.0);
    vec2 inside = clamp(place + offset, lowCorner.xy + gridCell, highCorner.xy - gridCell);
    above += min(1.3 * fullnessAt(vec3(inside, 0.0)).w, 1.0);
  }
  return above / float(STEPS);
}

void main() {
  vec2 place = cameraPosition.xy + (onScreen - 0.5) / screensPerMetre();
  vec3 here = fieldAt(place);
  float level = here.x + CONTOUR * min(1.4 * here.z, 1.0) * (1.0 - smoothstep(0.15, 0.5, here.x));
  float pixelsInside = (level - CONTOUR) / max(fwidth(level), 1e-4);
  if (pixelsInside < -0.5 || place != clamp(place, lowCorner.xy, highCorner.xy)) discard;

  vec3 body = pow(color, vec3(0.62 + 0.6 * depthAt(place)));
  body = mix(body, pow(color, vec3(0.3)), 0.45 * here.y / max(here.x, 1e-3));
  float edge = (1.0 - smoothstep(CONTOUR, 0.72, level)) * (1.0 - smoothstep(0.6, 0.8, fullnessAt(vec3(place, 0.0)).w));
  gl_FragColor = vec4(mix(body, pow(color, vec3(EDGE_DEPTH)), edge), 0.94 * min(pixelsInside + 0.5, 1.0));
  #include <colorspace_fragment>
}
