varying float grain;
varying float froth;

void main() {
  vec3 normal = touchSphere();
  gl_FragColor = vec4(-centre.z - radius * normal.z, grain, froth, 1.0);
}
