// The nearest liquid at each pixel. x: its depth in m, or 0 for none. y: its grain, the size in m of the bumps to be smoothed.
// z: how frothy it is, from 0 to 1. w: how much of the neighbourhood is covered, which falls towards an outline.
uniform highp sampler2D layer;
uniform highp sampler2D solidDepth;
uniform mat4 projectionMatrix;
varying vec2 onScreen;

vec4 layerAt(vec2 place) {
  return textureLod(layer, place, 0.0);
}

// In m. Where there is no solid, it is that of the far plane.
float solidDepthAt(vec2 place) {
  float clipped = 2.0 * textureLod(solidDepth, place, 0.0).r - 1.0;
  return projectionMatrix[3][2] / (clipped + projectionMatrix[2][2]);
}

// How much of the screen's width and height a metre takes up at a depth.
vec2 screensPerMetre(float depth) {
  return 0.5 * vec2(projectionMatrix[0][0], projectionMatrix[1][1]) / depth;
}
