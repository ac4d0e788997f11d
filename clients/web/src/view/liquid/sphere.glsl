// Paints a sphere on a sprite.
uniform mat4 projectionMatrix;
varying vec3 centre; // in view space
varying float radius;

// Gives the sphere's normal at this fragment, in view space, and sets the fragment's depth.
vec3 touchSphere() {
  vec2 offset = vec2(2.0, -2.0) * (gl_PointCoord - 0.5);
  float reach = dot(offset, offset);
  if (reach > 1.0) discard;
  vec3 normal = vec3(offset, sqrt(1.0 - reach));
  vec4 clip = projectionMatrix * vec4(centre + radius * normal, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  return normal;
}
