// Adds one particle to the field. x: fullness, by a wide kernel that smooths the surface. y: the same, times haste.
// z: a narrow kernel, which keeps the drops and threads that the wide one loses.
varying float haste;
varying float weight;
varying float loneliness;

const float PI = 3.14159265;
const float DROP_RADIUS = 1.35; // spacings

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float reach = dot(offset, offset);
  float wide = weight * pow(max(1.0 - reach, 0.0), 2.0) * 3.0 / (PI * BLOB_RADIUS * BLOB_RADIUS);
  float narrow = pow(max(1.0 - reach * BLOB_RADIUS * BLOB_RADIUS / (DROP_RADIUS * DROP_RADIUS), 0.0), 2.0);
  gl_FragColor = vec4(wide, wide * haste, loneliness * narrow, 0.0);
}
