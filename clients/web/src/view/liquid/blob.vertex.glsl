attribute float speed;
uniform float frothSpeed;
varying float haste; // 0 at rest, towards 1 when fast
varying float weight;
varying float loneliness; // 0 on the shore of a pool, which is left to the wide kernel

void main() {
  haste = 1.0 - exp(-speed * speed / (frothSpeed * frothSpeed));
  // A falling stream thins out into beads. Counting its particles for more keeps it in one piece.
  vec4 around = fullnessAt(position);
  float crowd = around.w;
  weight = 1.0 + 1.2 * smoothstep(0.08, 0.2, crowd) * (1.0 - smoothstep(0.3, 0.55, crowd)) * smoothstep(0.0, 0.08, haste);
  // A film is as crowded as a shore, but has no pool behind it.
  vec3 inward = -around.xyz / max(length(around.xyz), 0.05);
  loneliness = 1.0 - smoothstep(0.45, 0.62, fullnessAt(position + 1.3 * gridCell * inward).w);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  gl_PointSize = pixelsAcross(BLOB_RADIUS * spacing, gl_Position, projectionMatrix);
}
