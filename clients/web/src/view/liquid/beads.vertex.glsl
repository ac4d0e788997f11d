uniform float topSpeed;
uniform vec3 stops[STOPS];
uniform sampler2D solidDepth;
uniform vec3 sun;
attribute float speed;
varying vec3 centre;
varying float radius;
varying vec3 color;

// In spacings. In 3D a bead has a little more than its particle's volume; in 2D, than its area.
const float RADIUS = 0.68;

vec3 colorOf(float share) {
  float place = clamp(share, 0.0, 1.0) * float(STOPS - 1);
  return mix(stops[int(place)], stops[int(ceil(place))], fract(place));
}

void main() {
  vec4 seen = modelViewMatrix * vec4(position, 1.0);
  centre = seen.xyz;
  radius = RADIUS * spacing;
  color = colorOf(speed / topSpeed);
  gl_Position = projectionMatrix * seen;
  gl_PointSize = max(2.0, pixelsAcross(radius, gl_Position, projectionMatrix));

  #ifndef FLAT
    // Beads are dimmed by the liquid between them and the sun, which shows the shape of the whole.
    float above = fullnessAt(position + 1.5 * gridCell * sun).w + fullnessAt(position + 4.0 * gridCell * sun).w;
    color *= 1.0 - 0.27 * above;
    if (isHidden(gl_Position, solidDepth)) gl_Position = OFF_SCREEN;
  #endif
}
