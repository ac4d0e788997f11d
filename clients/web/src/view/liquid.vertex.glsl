// Each particle is a square sprite, on which the fragment shader paints a sphere.
uniform float spacing;
uniform float viewportHeight;
uniform float fastSpeed;
uniform sampler2D clothDepth;
uniform mediump sampler3D fullness;
uniform vec3 gridCorner;
uniform vec3 gridSize;
attribute vec3 velocity;
varying vec3 centre; // in view space
varying vec3 onGrid; // the centre, as a coordinate of `fullness`
varying float radius;
varying float haste; // 0 at rest, towards 1 when fast

void main() {
  onGrid = (position - gridCorner) / gridSize;
  // Lone drops keep their true size. In a crowd the spheres swell, to close the gaps between them: in 2D further,
  // since none lies behind a gap, but not at the edge, where they would spill over a strip.
  float crowd = texture(fullness, onGrid).a;
  #ifdef FLAT
    radius = spacing * mix(0.72, 1.6, smoothstep(0.5, 1.0, crowd));
  #else
    radius = spacing * mix(0.62, 1.15, smoothstep(0.0, 0.8, crowd));
  #endif
  haste = 1.0 - exp(-length(velocity) / fastSpeed);

  vec4 seen = modelViewMatrix * vec4(position, 1.0);
  centre = seen.xyz;
  gl_Position = projectionMatrix * seen;
  gl_PointSize = max(1.5, radius * viewportHeight * projectionMatrix[1][1] / gl_Position.w);

  #ifdef CLOTH_DEPTH
    // A particle can lie nearer to a cloth than its radius. From the other side its sphere would show through, as if
    // the cloth leaked; so one whose centre is hidden steps back.
    vec3 onScreen = 0.5 + 0.5 * gl_Position.xyz / gl_Position.w;
    if (onScreen.z > texture(clothDepth, onScreen.xy).r) centre.z -= 4.0 * radius;
  #endif
}
