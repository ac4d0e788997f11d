uniform vec3 sun;
varying vec3 color;

void main() {
  vec3 normal = touchSphere();
  #ifdef FLAT
    gl_FragColor = vec4(color * (0.75 + 0.25 * normal.z), 1.0);
  #else
    float lit = 0.5 + 0.5 * dot(normal, mat3(viewMatrix) * sun);
    gl_FragColor = vec4(color * (0.55 + 0.55 * lit), 1.0);
  #endif
  #include <colorspace_fragment>
}
