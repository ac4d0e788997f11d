// One direction of a Gaussian blur.
uniform sampler2D source;
uniform vec2 stride;
varying vec2 onScreen;

const int REACH = 4;

void main() {
  vec4 sum = vec4(0.0);
  float weights = 0.0;
  for (int step = -REACH; step <= REACH; step++) {
    float weight = exp(-2.5 * float(step * step) / float(REACH * REACH));
    sum += weight * texture(source, onScreen + float(step) * stride);
    weights += weight;
  }
  gl_FragColor = sum / weights;
}
