uniform float luminance;
uniform bool dither;

void main() { colour = dither ? dithered(luminance) : rounded(luminance); }
