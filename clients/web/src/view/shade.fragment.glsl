varying float amount;

void main() {
  gl_FragColor = vec4(0.0, amount, 0.0, 0.0);
}
