uniform sampler2D solidDepth;
uniform float frothSpeed;
attribute float speed;
varying vec3 centre;
varying float radius;
varying float grain;
varying float froth;

// In spacings. Lone drops are a little under their true size. In a crowd the spheres swell, to close the gaps between them.
const float LONE_RADIUS = 0.48;
const float CROWDED_RADIUS = 1.55;
// A lone drop is round already, and smoothing would wear it away.
const float LONE_GRAIN = 0.1;
// Of the picture's height: rain must show, however fine.
const float LEAST_SIZE = 0.005;
// No particle with this much liquid all round it can be seen.
const float BURIED = 0.9;

void main() {
  vec4 around = fullnessAt(position);
  float crowd = smoothstep(0.035, 0.24, around.w);
  radius = spacing * mix(LONE_RADIUS, CROWDED_RADIUS, crowd);
  grain = spacing * mix(LONE_GRAIN, CROWDED_RADIUS, crowd);
  // Spray glitters at a lower speed than a sheet froths.
  float haste = 1.0 - exp(-speed * speed / (frothSpeed * frothSpeed));
  froth = mix(pow(haste, 0.1), 0.8 * haste, crowd) * (1.0 - smoothstep(0.15, 0.6, around.w));

  // Each moves towards the mean of its neighbours, which evens the surface out (Yu and Turk 2013).
  vec3 toMean = -0.3 * gridCell * around.xyz / max(around.w, 0.05);
  vec4 seen = modelViewMatrix * vec4(position + crowd * toMean, 1.0);
  centre = seen.xyz;
  gl_Position = projectionMatrix * seen;
  float pixels = pixelsAcross(radius, gl_Position, projectionMatrix);
  gl_PointSize = max(pixels, max(2.0, LEAST_SIZE * viewportHeight));
  radius *= gl_PointSize / pixels;

  vec3 toEye = normalize(cameraPosition - position);
  bool isBuried = min(around.w, fullnessAt(position + 2.0 * gridCell * toEye).w) > BURIED;
  if (isBuried || isHidden(gl_Position, solidDepth)) gl_Position = OFF_SCREEN;
}
