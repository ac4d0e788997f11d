uniform mat4 projectionMatrix;
uniform vec3 color;
uniform vec3 sun;
uniform mediump sampler3D fullness;
uniform vec3 gridSize;
varying vec3 centre;
varying vec3 onGrid;
varying float radius;
varying float haste;

const vec3 FOAM = vec3(0.9, 0.95, 1.0);

// `sphere` is the sphere's own normal, in view space.
vec3 shade(vec3 sphere) {
  vec4 around = texture(fullness, onGrid + radius * sphere * mat3(viewMatrix) / gridSize);
  vec3 pale = 1.0 - pow(1.0 - color, vec3(3.5));
  vec3 body = mix(mix(color, pale, smoothstep(0.0, 0.7, haste)), FOAM, smoothstep(0.35, 1.2, haste));

  #ifdef FLAT
    return mix(body, pale, 0.45 * smoothstep(0.1, 0.6, around.y));
  #else
    // A drop is shaded as a sphere; a pool as one surface, which the spheres only ripple.
    vec3 outward = mat3(viewMatrix) * around.xyz;
    vec3 toEye = normalize(-centre);
    // At a pool's shore the slope is that of its underside, which we cannot be looking at.
    outward -= 2.0 * min(dot(outward, toEye), 0.0) * toEye;
    vec3 normal = normalize(outward + 0.035 * sphere);
    vec3 toSun = mat3(viewMatrix) * sun;
    vec3 mirrored = reflect(-toEye, normal) * mat3(viewMatrix); // in the scene's axes
    float lit = 0.5 + 0.5 * dot(normal, toSun);
    // Light gets through liquid that is thin or churning, so that has no dark side.
    float glow = max(0.8 * smoothstep(0.0, 0.5, haste), 0.9 * (1.0 - smoothstep(0.05, 0.4, around.a)));
    float fresnel = 0.03 + 0.6 * pow(1.0 - abs(dot(normal, toEye)), 3.0);
    float glint = smoothstep(0.9, 1.0, dot(mirrored, sun));
    vec3 reflection = mix(pale, FOAM, 0.35) * smoothstep(-0.6, 0.5, mirrored.y);
    return mix(body * mix(0.42 + 0.6 * lit * lit, 1.0, 0.7 * glow), reflection, fresnel) + 0.55 * glint * glint;
  #endif
}

void main() {
  vec2 offset = vec2(2.0, -2.0) * (gl_PointCoord - 0.5);
  float reach = dot(offset, offset);
  if (reach > 1.0) discard;
  vec3 sphere = vec3(offset, sqrt(1.0 - reach));
  vec4 surface = projectionMatrix * vec4(centre + radius * sphere, 1.0);
  gl_FragDepth = 0.5 + 0.5 * surface.z / surface.w;
  gl_FragColor = vec4(shade(sphere), 1.0);
  #include <colorspace_fragment>
}
