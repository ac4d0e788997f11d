// What every shader of the liquid knows of the particles.
uniform float spacing; // m between neighbours
uniform mediump sampler3D fullness;
uniform vec3 gridCorner;
uniform vec3 gridSize;
uniform float gridCell;
uniform float viewportHeight;

// xyz: the fall in fullness over two cells, which points out of the liquid. w: the fullness, from 0 to 1.
vec4 fullnessAt(vec3 place) {
  return textureLod(fullness, (place - gridCorner) / gridSize, 0.0);
}

// How many pixels a sphere is across. `clip` is its centre in clip space.
float pixelsAcross(float radius, vec4 clip, mat4 projection) {
  return radius * viewportHeight * projection[1][1] / clip.w;
}

// A particle can lie nearer to a cloth than its radius. From the other side its sphere would show through, as if the
// cloth leaked; so what counts is whether its centre is hidden.
bool isHidden(vec4 clip, sampler2D solidDepth) {
  vec3 onScreen = 0.5 + 0.5 * clip.xyz / clip.w;
  return onScreen.z > textureLod(solidDepth, onScreen.xy, 0.0).r;
}

const vec4 OFF_SCREEN = vec4(2.0, 2.0, 2.0, 1.0);
