attribute float speed;
uniform float frothSpeed;
varying float haste; // 0 at rest, towards 1 when fast
varying float weight;

void main() {
  haste = 1.0 - exp(-speed * speed / (frothSpeed * frothSpeed));
  // A falling stream thins out into beads. Counting its particles for more keeps it in one piece.
  float crowd = fullnessAt(position).w;
  weight = 1.0 + 1.2 * smoothstep(0.08, 0.2, crowd) * (1.0 - smoothstep(0.3, 0.55, crowd)) * smoothstep(0.0, 0.08, haste);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  gl_PointSize = pixelsAcross(BLOB_RADIUS * spacing, gl_Position, projectionMatrix);
}
