// A ruled plane that is brightest inside the domain, and fades into the background around it.
uniform vec2 halfSize;
uniform float pitch;
uniform float fadeDistance;
uniform vec3 background;
uniform vec3 surface;
uniform vec3 ruling;
uniform sampler2D shade;
uniform vec3 liquid;
uniform float shadowDepth;
varying vec2 place;
varying vec2 onShade;

// The share of each colour of light that reaches the ground. Liquid tints what it lets through.
vec3 light() {
  vec2 between = texture(shade, onShade).rg;
  return (1.0 - shadowDepth * between.r) * mix(vec3(1.0), 0.8 * sqrt(liquid), shadowDepth * (1.0 - exp(-5.0 * between.g)));
}

void main() {
  vec2 squares = (place + halfSize) / pitch;
  vec2 pixelsToLine = abs(fract(squares + 0.5) - 0.5) / fwidth(squares);
  float line = 1.0 - min(min(pixelsToLine.x, pixelsToLine.y), 1.0);
  float outside = length(max(abs(place) - halfSize, 0.0));
  float fade = 1.0 - smoothstep(0.0, fadeDistance, outside);
  float strength = outside > 0.0 ? 0.7 * fade * fade * fade : 1.0;
  gl_FragColor = vec4(mix(background, mix(surface, ruling, line), strength), 1.0);
  #ifndef FLAT
    gl_FragColor.rgb *= light();
  #endif
  #include <colorspace_fragment>
}
