uniform mat4 toShade;
varying vec2 place; // m from the middle of the plane
varying vec2 onShade;

void main() {
  place = position.xy;
  onShade = 0.5 + 0.5 * (toShade * modelMatrix * vec4(position, 1.0)).xy;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
