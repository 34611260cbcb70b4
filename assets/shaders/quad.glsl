// What quad.vert hands on. Each shader says what it takes `first`, `second` and `whole` to be.
flat in vec2 centre;
flat in float strength;
flat in vec4 first, second;
flat in uvec4 whole;
uniform sampler2D image;

vec2 from_centre() { return gl_FragCoord.xy - centre; }
