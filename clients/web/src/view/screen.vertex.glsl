varying vec2 onScreen; // from 0 to 1

void main() {
  onScreen = 0.5 + 0.5 * position.xy;
  gl_Position = vec4(position.xy, 0.0, 1.0);
}
