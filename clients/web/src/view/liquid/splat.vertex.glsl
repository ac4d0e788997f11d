uniform sampler2D solidDepth;
uniform float frothSpeed;
attribute float speed;
varying vec3 centre;
varying float radius;
varying float froth;

// In spacings. Lone drops are near their true size. In a crowd the spheres swell, to close the gaps between them.
const float LONE_RADIUS = 0.75;
const float CROWDED_RADIUS = 1.55;
// No particle with this much liquid all round it can be seen.
const float BURIED = 0.9;

void main() {
  vec4 around = fullnessAt(position);
  float crowd = smoothstep(0.02, 0.3, around.w);
  radius = spacing * mix(LONE_RADIUS, CROWDED_RADIUS, crowd);
  froth = (1.0 - exp(-speed * speed / (frothSpeed * frothSpeed))) * (1.0 - smoothstep(0.15, 0.75, around.w));

  // Each moves towards the mean of its neighbours, which evens the surface out (Yu and Turk 2013).
  vec3 toMean = -0.3 * gridCell * around.xyz / max(around.w, 0.05);
  vec4 seen = modelViewMatrix * vec4(position + crowd * toMean, 1.0);
  centre = seen.xyz;
  gl_Position = projectionMatrix * seen;
  gl_PointSize = max(2.0, pixelsAcross(radius, gl_Position, projectionMatrix));

  vec3 toEye = normalize(cameraPosition - position);
  bool isBuried = min(around.w, fullnessAt(position + 2.0 * gridCell * toEye).w) > BURIED;
  if (isBuried || isHidden(gl_Position, solidDepth)) gl_Position = OFF_SCREEN;
}
