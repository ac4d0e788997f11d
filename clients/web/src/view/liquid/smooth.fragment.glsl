// One direction of a narrow-range filter (Truong and Yuksel 2018). Samples are taken in opposite pairs, whose mean is
// the same on any slope. Liquid far in front is left out, and what is far behind only rounds the edge.
uniform vec2 reach; // in grains

const int PAIRS = 6;
// In grains.
const float RANGE = 1.5;
const float ROUNDING = 0.7;

// An empty sample counts as far behind. It does not eat into the outline if a solid may be hiding liquid there.
vec4 sampleAt(vec2 place, vec4 middle) {
  vec4 found = layerAt(place);
  if (found.x > 0.0) return found;
  bool isBehindSolid = solidDepthAt(place) < middle.x + middle.y;
  return isBehindSolid ? middle : vec4(2.0 * middle.x, middle.yz, 0.0);
}

void main() {
  vec4 middle = layerAt(onScreen);
  if (middle.x == 0.0) discard;
  vec2 stride = reach * middle.y * screensPerMetre(middle.x) / float(PAIRS);
  vec4 sum = middle;
  float weights = 1.0;
  for (int pair = 1; pair <= PAIRS; pair++) {
    float share = float(pair) / float(PAIRS);
    vec2 offset = float(pair) * stride;
    vec4 mean = 0.5 * (sampleAt(onScreen + offset, middle) + sampleAt(onScreen - offset, middle));
    float behind = (mean.x - middle.x) / middle.y;
    float weight = 2.0 * exp(-2.0 * share * share) * smoothstep(-RANGE, -0.5 * RANGE, behind);
    mean.x = middle.x + middle.y * min(behind, ROUNDING);
    sum += weight * mean;
    weights += weight;
  }
  gl_FragColor = sum / weights;
}
