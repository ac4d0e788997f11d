uniform float murk;
varying float amount;

const float PIXELS = 2.0;

// Spreads a particle's volume over its sprite, as a thickness in units of twice `murk`.
void main() {
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  gl_PointSize = max(PIXELS, floor(pixelsAcross(spacing, gl_Position, projectionMatrix)));
  float side = gl_PointSize / pixelsAcross(0.5, gl_Position, projectionMatrix);
  amount = max(spacing * spacing * spacing / (side * side * 2.0 * murk), 1.0 / 255.0);
}
